// Runs one section, inside the namespaces that main.js has made for it.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { verify, printSummary } from "./report.js";
import { remainingProcesses } from "./processes.js";

/**
 * Each section is a module whose `run` takes these options.
 * @typedef {object} SectionOptions
 * @property {boolean} [small]
 * @property {() => number} random It works like `Math.random`, but follows the seed.
 */

// Sections mount over system files, which must never happen outside.
if (!readFileSync("/proc/1/cmdline", "utf8").includes("\0init\0") || process.ppid !== 1)
  throw new Error("Start this with `npm run stress`.");

/** @type {{ name: string, small?: boolean, seed: string }} */
const { name, small, seed } = JSON.parse(String(process.argv[2]));
let draws = 0;
const random = () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;

/** @type {{ run(options: SectionOptions): void | Promise<void> }} */
const section = await import(`./${name}.js`);
await section.run({ small, random });
const left = await remainingProcesses();
verify(left.length === 0, "no process is left", left);
process.exit(printSummary() ? 0 : 1);
