// Runs one section, inside the namespaces that main.js has made for it.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { verify, printSummary } from "./report.js";
import { remainingProcesses } from "./processes.js";

// Sections mount over system files, which must never happen outside.
if (!readFileSync("/proc/1/cmdline", "utf8").includes("\0init\0") || process.ppid !== 1)
  throw new Error("Start this with `npm run stress`.");

const { name, small, seed } = JSON.parse(process.argv[2]);
let draws = 0;
const random = () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;

await (await import(`./${name}.js`)).run({ small, random });
const left = await remainingProcesses();
verify(left.length === 0, "no process is left", left);
process.exit(printSummary() ? 0 : 1);
