// The two ways in which an agent reaches a server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { BIN, ROOT } from "../../scratch.js";
import { configured, parsed, toolCall } from "../calls.js";
import { verify } from "../report.js";
import { HOOKS } from "./mix.js";
/** @import { Scratch } from "../../scratch.js" */
/** @import { Planned } from "./mix.js" */

/** @typedef {{ reason?: string, notice?: string }} Verdict A call that is denied has a reason. */

/**
 * @typedef {object} Host
 * @property {string} name
 * @property {Scratch} box Its project's file `started` gets the first word of each start of hookrun.
 * @property {string} serverWords They stand in the server's command line.
 * @property {(call: Planned, killAfterMs?: number) => Promise<Verdict | "killed">} send
 * @property {() => void} [stop] Without it, the server is ended by a signal.
 */

const HUNG_MS = 30_000;

/**
 * Installs in project scope, where hookrun is found by a script that counts its starts.
 * @param {string[]} args
 */
function installed(...args) {
  const box = configured({ hooks: { PreToolUse: HOOKS } });
  const bin = join(box.project, "node_modules", ".bin");
  const script = `#!/bin/sh\necho "$1" >> '${box.project}/started'\nexec '${process.execPath}' '${BIN}' "$@"\n`;
  box.write(join(bin, "hookrun"), script, 0o755);
  symlinkSync(join(ROOT, "bin", "hookrun-client"), join(bin, "hookrun-client"));
  for (const name of ["started", "runs"]) box.write(join(box.project, name), "");
  hookrun(box, "install", ...args, "--scope", "project");
  return box;
}

/** @type {(box: Scratch, ...args: string[]) => unknown} */
const hookrun = (box, ...args) => execFileSync(process.execPath, [BIN, ...args], { cwd: box.project, env: box.env });

/**
 * Runs Claude Code's entry through `sh -c`, as the agent does.
 * @returns {Host}
 */
export function entryHost() {
  const box = installed("claude-code", "--resident");
  const settings = JSON.parse(readFileSync(join(box.project, ".claude", "settings.json"), "utf8"));
  const entry = String(settings.hooks.PreToolUse[0].hooks[0].command);
  const env = { ...box.env, CLAUDE_PROJECT_DIR: box.project };
  return {
    name: "the installed entry",
    box,
    serverWords: " resident serve ",
    stop: () => void hookrun(box, "serve", "stop"),
    async send(call, killAfterMs) {
      const child = spawn("/bin/sh", ["-c", entry], { cwd: box.project, env, timeout: HUNG_MS, killSignal: "SIGKILL" });
      const fields = {
        hook_event_name: "PreToolUse",
        tool_name: call.tool,
        session_id: call.session,
        cwd: box.project,
      };
      child.stdin.on("error", () => {}).end(JSON.stringify(toolCall(call.command, fields)));
      let isKilled = false;
      // A call that has gone on to the one-shot path runs its hooks itself, and could not end them after SIGKILL.
      const kill = () => (isKilled = child.kill(isNode(child.pid) ? "SIGTERM" : "SIGKILL"));
      const timer = killAfterMs === undefined ? undefined : setTimeout(kill, killAfterMs);
      const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
      clearTimeout(timer);
      if (isKilled) return "killed";
      const reply = /** @type {{ systemMessage?: string, hookSpecificOutput?: Record<string, string> } | undefined} */ (
        parsed(stdout || "{}")
      );
      verify(code === 0 && reply && !stderr, "the entry ends in time with a reply", { call, code, stdout, stderr });
      const { permissionDecision, permissionDecisionReason } = reply?.hookSpecificOutput ?? {};
      return {
        reason: permissionDecision === "deny" ? permissionDecisionReason : undefined,
        notice: reply?.systemMessage,
      };
    },
  };
}

/** @param {number | undefined} pid */
function isNode(pid) {
  try {
    return readlinkSync(`/proc/${pid}/exe`) === process.execPath;
  } catch {
    return false;
  }
}

/**
 * Loads pi's bridge into this process, which takes on the scratch environment. It has no client that could be killed.
 * @returns {Promise<Host>}
 */
export async function bridgeHost() {
  const box = installed("pi");
  Object.assign(process.env, box.env);
  box.write(join(box.project, "package.json"), { type: "module" });
  const bridge = await import(pathToFileURL(join(box.project, ".pi", "extensions", "hookrun.js")).href);
  /** @type {Map<string, (event: object, ctx: object) => Promise<{ reason: string } | undefined>>} */
  const handlers = new Map();
  bridge.default({ on: handlers.set.bind(handlers) });
  return {
    name: "serve --stdio, behind a bridge",
    box,
    serverWords: " serve --stdio",
    async send({ tool, command, session }) {
      /** @type {string | undefined} */
      let notice;
      const result = await handlers.get("tool_call")?.(
        { type: "tool_call", toolName: tool === "Bash" ? "bash" : tool, input: { command } },
        {
          cwd: box.project,
          hasUI: true,
          ui: { notify: (/** @type {string} */ shown) => (notice = shown) },
          sessionManager: { getSessionId: () => session, getSessionFile: () => undefined },
        },
      );
      return { reason: result?.reason, notice };
    },
  };
}
