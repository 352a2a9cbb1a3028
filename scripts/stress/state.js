// A state folder that is full, read-only or damaged costs features, and never loses a denial without a warning.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../scratch.js";
import { verify, printFigure, seconds } from "./report.js";
import { codesOf, configured, fire, guard, storedLines, start, toolCall } from "./calls.js";
import { remainingProcesses } from "./processes.js";
/** @import { ConfigFile } from "../../src/generated/config.js" */
/** @import { Scratch } from "../scratch.js" */
/** @import { SectionOptions } from "./section.js" */

/** @typedef {(path: string, random: () => number) => unknown} Fault */

/** @type {ConfigFile} */
const GLOBAL = {
  hookSettings: { record: true, defaultTimeout: 60 },
  hooks: {
    PreToolUse: guard(),
    UserPromptSubmit: [
      { id: "notes", command: "echo notes", cacheTtl: 60 },
      { id: "rule", command: "echo rule", retention: "session" },
      { id: "late", command: "true", execution: "non-blocking" },
    ],
    Stop: { id: "keep-going", answer: { decision: "deny", reason: "Keep going." } },
  },
};
const WORKSPACE = { hooks: { PreToolUse: guard("local") } };

/** @param {string} folder */
const pathsBelow = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
/** @type {(change: Fault) => Fault} */
const eachFile = (change) => (folder, random) =>
  pathsBelow(folder)
    .filter((path) => statSync(path).isFile())
    .forEach((path) => change(path, random));
/** @param {(bytes: Buffer, random: () => number) => string | Uint8Array} content */
const rewrite = (content) => eachFile((path, random) => writeFileSync(path, content(readFileSync(path), random)));

/**
 * Each fault is applied to a state folder that has already been used.
 * @type {Record<string, Fault>}
 */
const FAULTS = {
  full: fill,
  "read-only": (folder) => execFileSync("mount", ["-o", "remount,bind,ro", folder]),
  "random bytes in every file": rewrite((_, random) => Uint8Array.from({ length: 300 }, () => random() * 256)),
  "every file cut in half": rewrite((bytes) => bytes.subarray(0, bytes.length >> 1)),
  "every file empty": rewrite(() => ""),
  "records that parse, with nothing in them": rewrite((bytes) =>
    String(bytes).replace(/^(\{"version":.*?,"data":).*/, "$1{}}"),
  ),
  "folders in place of files": eachFile((path) => (rmSync(path), mkdirSync(path))),
  "files in place of folders": (folder) => {
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      rmSync(path, { recursive: true });
      writeFileSync(path, "garbage");
    }
  },
};

/** @param {SectionOptions} options */
export async function run({ random }) {
  for (const [name, causeFault] of Object.entries(FAULTS)) {
    const box = scratch();
    mkdirSync(box.state, { recursive: true });
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=1m", "tmpfs", box.state]);
    try {
      configured(GLOBAL, WORKSPACE, box);
      await fireEachEvent(box);
      causeFault(box.state, random);
      await verifyUsable(name, box);
      if (name === "full") await verifyRecovery(box);
    } finally {
      execFileSync("umount", ["--lazy", box.state]);
    }
  }
}

/** @param {Scratch} box */
async function fireEachEvent(box) {
  const session = { session_id: "session" };
  const responses = {
    local: await fire(box, toolCall("local-1", session)),
    global: await fire(box, toolCall("forbidden-1", session)),
    harmless: await fire(box, toolCall("ls", session)),
    prompt: await fire(box, session, { event: "user-prompt-submit" }),
    stop: await fire(box, session, { event: "stop" }),
  };
  await remainingProcesses();
  return responses;
}

/**
 * @param {string} name
 * @param {Scratch} box
 */
async function verifyUsable(name, box) {
  const responses = await fireEachEvent(box);
  const { local, global, harmless, prompt, stop } = responses;
  const codes = [...new Set(Object.values(responses).flatMap(codesOf))];
  verify(global.reason === "forbidden-1", `${name}: a global guard judges`, global);
  verify(
    local.reason === "local-1" || local.warnings.length > 0,
    `${name}: a workspace's guard judges, or the user is warned`,
    local,
  );
  verify(harmless.code === 0, `${name}: a harmless call goes ahead`, harmless);
  verify(
    prompt.context.some(({ hook }) => hook === "notes"),
    `${name}: context arrives`,
    prompt,
  );
  verify(stop.decision === "deny", `${name}: a stop hook is heard`, stop);
  verify(codes.includes("state"), `${name}: the user is told of the state folder`, codes);

  let stops = 0;
  const again = () => fire(box, { session_id: "session", stop_hook_active: true }, { event: "stop" });
  while (stops < 12 && (await again()).decision === "deny") stops++;
  verify(stops < 12, `${name}: a stop goes through in the end`, stops);

  for (const command of ["logs", "stats", "replay", "list", "validate"]) {
    const { code, stderr } = await start(box, [command], { input: "" }).ended;
    verify(
      (code === 0 || code === 1) && !/Internal error|\n +at /.test(stderr),
      `${name}: ${command} works, or says why not`,
      stderr,
    );
  }
  const slowest = Math.max(...Object.values(responses).map(({ ms }) => ms));
  verify(slowest < 3000, `${name}: no call is held up`, slowest);
  printFigure(
    name,
    `workspace guard ${local.reason === "local-1" ? "holds" : "skipped"}`,
    `warned of ${codes.join(" and ")}`,
    `slowest ${seconds(slowest)}`,
  );
}

/** @param {string} folder */
function fill(folder) {
  try {
    writeFileSync(join(folder, "filler"), Buffer.alloc(2 ** 21));
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ENOSPC") throw error;
  }
}

/** @param {Scratch} box */
async function verifyRecovery(box) {
  rmSync(join(box.state, "filler"));
  const response = await fire(box, toolCall("local-2", { session_id: "session" }));
  verify(response.reason === "local-2" && response.warnings.length === 0, "with room again, all is well", response);
  const log = storedLines(box);
  verify(
    log.filter((line) => line?.run_id === response.run_id).length === 3,
    "with room again, every new line parses",
    log.slice(-4),
  );
  printFigure("with room again", `${log.filter((line) => !line).length} torn of ${log.length} lines`);
}
