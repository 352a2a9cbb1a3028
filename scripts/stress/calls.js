import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { Ajv } from "ajv";
import { BIN, ROOT, scratch } from "../scratch.js";
import { verify } from "./report.js";

const ajv = new Ajv({ allowUnionTypes: true, keywords: ["tsType"] });
for (const name of ["answer", "response"])
  ajv.addSchema(JSON.parse(readFileSync(join(ROOT, "schemas", `${name}.schema.json`))), `${name}.schema.json`);

/** Denies a payload that holds `word-N`, with that as its reason: a denial for any other cause can be told from it. */
export const guard = (word = "forbidden") => ({
  id: word,
  command: `if grep -oE '${word}-[0-9]+' >&2; then exit 2; fi`,
  critical: true,
  timeout: 60,
});

export const toolCall = (command, more = {}) => ({ tool_name: "Bash", tool_input: { command }, ...more });
export const codesOf = (response) => response.warnings.map(({ code }) => code);

/** A scratch home with this global config, and a project with that trusted one. */
export function configured(global, workspace, box = scratch()) {
  box.write(join(box.home, ".config", "hookrun", "config.json"), global);
  if (workspace) {
    box.write(join(box.project, ".hookrun", "config.json"), workspace);
    execFileSync(process.execPath, [BIN, "trust", "--yes"], { cwd: box.project, env: box.env });
  }
  return box;
}

/** Starts hookrun, behind the programs in `wrapper`. `input` is text or a stream; with none, stdin stays open. */
export function start(box, args, { input, wrapper = [], env = box.env, timeout = 120_000 } = {}) {
  const [program, ...rest] = [...wrapper, process.execPath, BIN, ...args];
  const began = performance.now();
  const child = spawn(program, rest, { cwd: box.project, env, timeout, killSignal: "SIGKILL" });
  child.stdin.on("error", () => {});
  if (input instanceof Readable) input.pipe(child.stdin);
  else if (input !== undefined) child.stdin.end(input);
  const outputs = [child.stdout, child.stderr].map((stream) => text(stream).catch(() => ""));
  const ended = Promise.all([...outputs, once(child, "exit")]).then(([stdout, stderr, [code, signal]]) => ({
    stdout,
    stderr,
    code: code ?? signal,
    ms: performance.now() - began,
  }));
  return { child, ended };
}

/** Fires an event. A payload that is an object is sent as JSON. */
export async function fire(box, payload, { event = "before-tool-call", args = [], ...options } = {}) {
  const input = typeof payload === "string" || payload instanceof Readable ? payload : JSON.stringify(payload);
  return responseOf(await start(box, ["fire", event, ...args], { input, ...options }).ended);
}

/** The response, with `code` and `ms` added. It verifies that there is exactly one, and that the exit code fits it. */
export function responseOf({ stdout, stderr, code, ms }) {
  const response = parsed(stdout);
  const valid = ajv.validate("response.schema.json", response);
  verify(valid, "every call gives one schema-valid response", { code, errors: ajv.errors, stdout, stderr });
  if (!valid) return { warnings: [], hooks: [], context: [], code, ms };
  const expected = { deny: 2, ask: 3 }[response.decision] ?? (response.error ? 1 : 0);
  verify(code === expected, "the exit code fits the response", { code, response });
  return { ...response, code, ms };
}

/** Reads every line of the log or of the recordings. Undefined stands for one that does not parse. */
export function storedLines(box, area = "logs") {
  const folder = join(box.state, area);
  const files = existsSync(folder) ? readdirSync(folder).sort() : [];
  return files.flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n").filter(Boolean).map(parsed));
}

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
