import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

/** Filled in by `hookrun install`. */
const INSTALL = {};

/** Past its deadline, hookrun has this long to answer before it is killed. */
const GRACE_MS = 5000;

/**
 * Returns `fire(event, payload, tell)`, which resolves to hookrun's verdict and never rejects: if hookrun is missing
 * or broken, the user is told and the verdict is empty. `payload.bridge.cwd` is the project's folder.
 */
export function connect() {
  let wanted = [];
  let lastTrouble;
  async function fire(event, payload, tell) {
    try {
      const verdict = JSON.parse(await run(event, JSON.stringify(payload), payload.bridge.cwd));
      wanted = verdict.wanted ?? wanted;
      lastTrouble = undefined;
      if (verdict.notice) safely(tell)(verdict.notice);
      return { overrides: {}, ...verdict };
    } catch (error) {
      const trouble =
        error?.code === "ENOENT" ? INSTALL.missing : `hookrun failed, so no hook ran: ${error?.message ?? error}`;
      if (trouble !== lastTrouble) safely(tell)(trouble);
      lastTrouble = trouble;
      return { overrides: {} };
    }
  }
  /** Costly events go to hookrun only while its last verdict says that a hook wants them. */
  const wants = (event) => wanted.includes(event);
  return { fire, wants, customEvents: INSTALL.customEvents };
}

function run(event, input, cwd) {
  const seconds = INSTALL.deadlines[event] ?? INSTALL.deadlines["*"];
  const local = join(cwd, "node_modules", ".bin", "hookrun");
  const known = INSTALL.launcher ?? [local];
  const [program, ...args] = known.every((file) => existsSync(file)) ? known : ["hookrun"];
  args.push("fire", event, "--agent", INSTALL.agent, "--entry", INSTALL.entry, "--deadline", String(seconds));
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: existsSync(cwd) ? cwd : undefined, stdio: ["pipe", "pipe", "ignore"] });
    const timer = setTimeout(() => child.kill("SIGKILL"), seconds * 1000 + GRACE_MS);
    let stdout = "";
    child.on("error", (error) => (clearTimeout(timer), reject(error)));
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      if (code === 0) resolve(stdout);
      else reject(new Error(`it ended with ${signal ?? `exit code ${code}`}`));
    });
    child.stdout.setEncoding("utf8").on("data", (chunk) => (stdout += chunk));
    child.stdin.on("error", () => {}).end(input);
  });
}

/** A handler that cannot throw: hosts take an exception for a denial, or end the turn over it. */
export function safely(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch (error) {
      console.error(`hookrun: the bridge failed: ${error?.message ?? error}`);
    }
  };
}

export const paragraphs = (...texts) => texts.filter(Boolean).join("\n\n");

/** A system prompt after the overrides of several events, outermost first. */
export function systemPromptOf(original, ...overrides) {
  const base = overrides.findLast((each) => each?.system_prompt !== undefined)?.system_prompt ?? original;
  return paragraphs(base, ...overrides.map((each) => each?.system_prompt_append));
}

/** Hosts read the object that they handed out, not one put in its place. */
export function replaceFields(target, fields) {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, fields);
}

/** Whether a `tools` override names a host's tool, by its own name or by Claude Code's. */
export function isListed(tools, name) {
  const folded = { exec: "bash", find: "glob", task: "agent", apply_patch: "edit" }[name] ?? name;
  return tools.some((tool) => tool === name || String(tool).toLowerCase() === folded.replaceAll("_", ""));
}
