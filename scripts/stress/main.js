// Load and faults: npm run stress [-- --small] [--only SECTION] [--seed N]. Exits 1 if a check fails.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import { scratch } from "../scratch.js";

/** Each section, with the minutes after which it counts as hung. */
const SECTIONS = {
  load: 20,
  kills: 10,
  state: 5,
  environment: 3,
  limits: 5,
  growth: 15,
  patterns: 5,
  deadline: 5,
  resident: 60,
};

/** @type {{ only?: (keyof typeof SECTIONS)[], small?: boolean, seed: string }} */
const { only, small, seed } = new Command("npm run stress --")
  .description("Put the built hookrun wrapper load and faults. It needs Linux, with unshare, mount and prlimit.")
  .option("--small", "fewer calls, kills and rounds")
  .addOption(new Option("--only <section...>", "run only these").choices(Object.keys(SECTIONS)))
  .option("--seed <text>", "decides the moments of kills, and the garbage", "1")
  .parse()
  .opts();

// In namespaces of its own a section can mount what it likes, sees only its own processes, and leaves none behind.
// The shell is their first process, because it reaps orphans and Node does not.
const user = process.getuid?.() === 0 ? [] : ["--map-root-user"];
const isolated = [...user, "--pid", "--mount-proc", "--kill-child", "bash", "--norc", "-c", '"$@"; exit', "init"];
const probe = spawnSync("unshare", [...isolated, "true"], { encoding: "utf8" });
if (probe.status !== 0) {
  console.error(`The stress run needs Linux namespaces, and unshare failed: ${probe.error?.message ?? probe.stderr}`);
  process.exit(1);
}

// Ctrl-C ends the section, and then this process by way of its clean-up.
process.on("SIGINT", () => {});
const env = { PATH: process.env.PATH, HOME: process.env.HOME, TMPDIR: scratch().base };
const runner = fileURLToPath(new URL("section.js", import.meta.url));
const failed = [];
for (const name of only ?? /** @type {(keyof typeof SECTIONS)[]} */ (Object.keys(SECTIONS))) {
  console.log(`\n${name}`);
  const args = [...isolated, process.execPath, runner, JSON.stringify({ name, small, seed })];
  const { status, signal, error } = spawnSync("unshare", args, {
    env,
    stdio: ["ignore", "inherit", "inherit"],
    timeout: SECTIONS[name] * 60_000,
    killSignal: "SIGKILL",
  });
  if (signal === "SIGINT" || status === 130) process.exit(130);
  if (error) console.log(`  FAILED: the section ends within ${SECTIONS[name]} minutes (${error.message})`);
  if (status !== 0) failed.push(name);
}
console.log(failed.length === 0 ? "\nEvery check passed." : `\nChecks failed in: ${failed.join(", ")}.`);
process.exitCode = failed.length === 0 ? 0 : 1;
