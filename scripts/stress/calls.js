import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { Ajv } from "ajv";
import { BIN, ROOT, scratch } from "../scratch.js";
import { verify } from "./report.js";
/** @import { ConfigFile, HookConfig } from "../../src/generated/config.js" */
/** @import { HookReport, Response } from "../../src/generated/response.js" */
/** @import { Scratch } from "../scratch.js" */

/**
 * @typedef {object} StartOptions
 * @property {string | Readable} [input] Without an input, stdin stays open.
 * @property {string[]} [wrapper] This command line is put in front of hookrun's.
 * @property {NodeJS.ProcessEnv} [env]
 * @property {number} [timeout]
 */

/**
 * `code` is the exit code, or the signal that ended the process.
 * @typedef {{ code: number | NodeJS.Signals, ms: number }} Exit
 */

/**
 * A call without a valid response has only the empty lists.
 * @typedef {Partial<Response> & Pick<Response, "warnings" | "hooks" | "context"> & Exit} Call
 */

/**
 * The sections read these fields of a line in the log.
 * @typedef {{ type: string, run_id: string, status?: HookReport["status"], background?: boolean }} LogLine
 */

/** @type {Partial<Record<Response["decision"], number>>} */
const EXIT_CODES = { deny: 2, ask: 3 };

const ajv = new Ajv({ allowUnionTypes: true, keywords: ["tsType"] });
for (const name of ["answer", "response"])
  ajv.addSchema(JSON.parse(readFileSync(join(ROOT, "schemas", `${name}.schema.json`), "utf8")), `${name}.schema.json`);

/**
 * Denies a payload that holds `word-N`, with that as its reason: a denial for any other cause can be told from it.
 * @returns {HookConfig}
 */
export const guard = (word = "forbidden") => ({
  id: word,
  command: `if grep -oE '${word}-[0-9]+' >&2; then exit 2; fi`,
  critical: true,
  timeout: 60,
});

/** @param {string} command */
export const toolCall = (command, more = {}) => ({ tool_name: "Bash", tool_input: { command }, ...more });
/** @param {Call} response */
export const codesOf = (response) => response.warnings.map(({ code }) => code);

/**
 * A scratch home with this global config, and a project with that trusted one.
 * @param {ConfigFile} global
 * @param {ConfigFile} [workspace]
 */
export function configured(global, workspace, box = scratch()) {
  box.write(join(box.home, ".config", "hookrun", "config.json"), global);
  if (workspace) {
    box.write(join(box.project, ".hookrun", "config.json"), workspace);
    execFileSync(process.execPath, [BIN, "trust", "--yes"], { cwd: box.project, env: box.env });
  }
  return box;
}

/**
 * Starts hookrun. `ended` resolves once it has exited and its output has been read.
 * @param {Scratch} box
 * @param {string[]} args
 * @param {StartOptions} [options]
 */
export function start(box, args, { input, wrapper = [], env = box.env, timeout = 120_000 } = {}) {
  const [program = process.execPath, ...rest] = [...wrapper, process.execPath, BIN, ...args];
  const began = performance.now();
  const child = spawn(program, rest, { cwd: box.project, env, timeout, killSignal: "SIGKILL" });
  child.stdin.on("error", () => {});
  if (input instanceof Readable) input.pipe(child.stdin);
  else if (input !== undefined) child.stdin.end(input);
  /** @param {Readable} stream */
  const read = (stream) => text(stream).catch(() => "");
  /** @type {Promise<Exit & { stdout: string, stderr: string }>} */
  const ended = Promise.all([read(child.stdout), read(child.stderr), once(child, "exit")]).then(
    ([stdout, stderr, [code, signal]]) => ({
      stdout,
      stderr,
      code: code ?? signal,
      ms: performance.now() - began,
    }),
  );
  return { child, ended };
}

/**
 * Fires an event. A payload that is an object is sent as JSON.
 * @param {Scratch} box
 * @param {string | Readable | object} payload
 * @param {StartOptions & { event?: string, args?: string[] }} [options]
 */
export async function fire(box, payload, { event = "before-tool-call", args = [], ...options } = {}) {
  const input = typeof payload === "string" || payload instanceof Readable ? payload : JSON.stringify(payload);
  return responseOf(await start(box, ["fire", event, ...args], { input, ...options }).ended);
}

/**
 * The response, with `code` and `ms` added. It verifies that there is exactly one, and that the exit code fits it.
 * @param {Exit & { stdout: string, stderr: string }} result
 * @returns {Call}
 */
export function responseOf({ stdout, stderr, code, ms }) {
  const response = /** @type {Response} */ (parsed(stdout));
  const valid = ajv.validate("response.schema.json", response);
  verify(valid, "every call gives one schema-valid response", { code, errors: ajv.errors, stdout, stderr });
  if (!valid) return { warnings: [], hooks: [], context: [], code, ms };
  const expected = EXIT_CODES[response.decision] ?? (response.error ? 1 : 0);
  verify(code === expected, "the exit code fits the response", { code, response });
  return { ...response, code, ms };
}

/**
 * Reads every line of the log or of the recordings. A line that does not parse becomes undefined.
 * @param {Scratch} box
 * @param {"logs" | "recordings"} [area]
 */
export function storedLines(box, area = "logs") {
  const folder = join(box.state, area);
  const files = existsSync(folder) ? readdirSync(folder).sort() : [];
  const lines = files.flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n").filter(Boolean));
  return lines.map((line) => /** @type {LogLine | undefined} */ (parsed(line)));
}

/**
 * @param {string} json
 * @returns {unknown}
 */
export function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
