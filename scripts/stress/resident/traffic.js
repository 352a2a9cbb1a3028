// Many calls through one host: first while its server is killed and stopped, and then while it is left alone.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { remainingProcesses, runningProcesses, until } from "../processes.js";
import { printFigure, seconds, verify } from "../report.js";
import { planCall } from "./mix.js";
/** @import { Host } from "./hosts.js" */
/** @import { Planned } from "./mix.js" */

/** @typedef {{ megabytes: number, peak: number, descriptors: number }} Sample */

const AT_ONCE = 6;
const KILLED_CLIENTS = 0.02;
const SLOWEST_MS = 10_000;
const MAX_MEGABYTES = 150;
const SAMPLES = 60;

/**
 * @param {Host} host
 * @param {{ calls: number, faults: number }} size
 * @param {() => number} random
 */
export async function runTraffic(host, { calls, faults }, random) {
  // All is drawn beforehand, so that the seed decides it whatever order the calls end in.
  const plans = Array.from({ length: calls }, (_, index) => {
    const call = planCall(index, random);
    const isKilled = random() < KILLED_CLIENTS * (call.warning ? 5 : 1);
    return { call, killAfterMs: isKilled ? random() * (call.warning ? 300 : 20) : undefined };
  });
  const half = calls / 2;
  const mishaps = Array.from({ length: faults }, (_, index) => ({
    at: ((index + 0.2 + 0.6 * random()) * half) / faults,
    delayMs: 50 * random(),
    // Every other stop is for good.
    stopMs: index % 3 === 1 ? (index % 2 ? Infinity : 3000 * random()) : undefined,
  }));
  /** @param {string} name */
  const linesOf = (name) => readFileSync(join(host.box.project, name), "utf8").split("\n").filter(Boolean);
  const countOneShots = () => linesOf("started").filter((word) => word !== "serve").length;
  /** Between its fork and its exec, a hook has the server's command line too. */
  const findServer = () => {
    const alike = runningProcesses().filter(({ command }) => command.includes(host.serverWords));
    return alike.find(({ parent }) => !alike.some(({ pid }) => pid === parent))?.pid;
  };
  /** The sessions of the calls whose user was told of a second run, or whose client was killed. */
  const excused = new Set();
  const count = { next: 0, killed: 0, due: 0, denied: 0, slowestMs: 0 };

  /** @param {{ call: Planned, killAfterMs?: number }} plan */
  async function callOnce({ call, killAfterMs }) {
    const began = performance.now();
    const verdict = await host.send(call, killAfterMs);
    count.slowestMs = Math.max(count.slowestMs, performance.now() - began);
    if (verdict === "killed") return void (count.killed++, excused.add(call.session));
    const { reason, notice = "" } = verdict;
    if (notice.includes("may have run twice")) excused.add(call.session);
    if (call.denial) count.due++;
    if (reason !== undefined) count.denied++;
    const isRight = call.denial ? call.denial.test(reason ?? "") : reason === undefined;
    verify(isRight, "no denial is lost or made up", { call, verdict });
    const news = notice.split("\n").filter((line) => line && !line.includes("may have run twice"));
    // A warning is given once a turn, and a server may die between noting that and replying.
    const isTold = call.warning ? notice.includes(`"${call.warning}"`) || excused.has(call.session) : news.length === 0;
    verify(isTold, "the user is told of a faulty hook, and of nothing else", { call, verdict });
  }

  /**
   * @param {number} end
   * @param {(index: number) => void} [onCall]
   */
  async function callUntil(end, onCall) {
    const caller = async () => {
      for (let plan; count.next < end && (plan = plans[count.next]);) {
        onCall?.(count.next);
        count.next++;
        await callOnce(plan);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, caller));
  }

  async function harmServers() {
    let hits = 0;
    for (const { at, delayMs, stopMs } of mishaps) {
      await until(() => count.next >= at, Infinity);
      await sleep(delayMs);
      await until(() => findServer() !== undefined, 5000);
      const pid = findServer();
      if (!pid || !signal(pid, stopMs === undefined ? "SIGKILL" : "SIGSTOP")) continue;
      hits++;
      if (stopMs === undefined) continue;
      const isGone = await until(() => !runningProcesses().some((each) => each.pid === pid), Math.min(stopMs, 15_000));
      verify(isGone || stopMs < Infinity, "a server that stays stopped is replaced", pid);
      if (!isGone) signal(pid, "SIGCONT");
    }
    return hits;
  }

  /** @param {string} when */
  async function verifyNoOrphan(when) {
    const others = (server = findServer()) =>
      runningProcesses().filter(({ pid, command }) => pid !== server && !command.includes("hookrun-reaper"));
    verify(await until(() => others().length === 0, 5000), `no hook or second server is left ${when}`, others());
  }

  const began = performance.now();
  const [hits] = await Promise.all([harmServers(), callUntil(half)]);
  verify(hits === faults, "every kill and stop hits a server", hits);
  await verifyNoOrphan("after the kills");

  // The last server may have been killed after the last call.
  const calmFrom = half + 100;
  await callUntil(calmFrom);
  const [server, oneShotsBefore] = [findServer(), countOneShots()];
  /** @type {Sample[]} */
  const samples = [];
  await callUntil(calls, (index) => {
    if (index % Math.floor(half / SAMPLES) === 0 && server && findServer() === server) samples.push(sampleOf(server));
  });
  const elapsed = performance.now() - began;
  verify(server && findServer() === server, "a server that is left alone serves to the end", server);
  await verifyNoOrphan("after killed clients and faulty hooks");

  const oneShots = countOneShots();
  verify(oneShots <= AT_ONCE * 10 * (faults + 1), "only the calls around a fault run one-shot", oneShots);
  verify(oneShots - oneShotsBefore <= half / 1000, "a healthy server serves the calls", oneShots - oneShotsBefore);
  verify(count.slowestMs < SLOWEST_MS, "no call hangs", count.slowestMs);
  const runs = linesOf("runs").sort();
  const twice = runs.filter((session, index) => session === runs[index - 1]);
  const untold = twice.filter((session) => !excused.has(session));
  verify(untold.length === 0, "the user is told wherever a hook ran twice", untold);

  printFigure(
    host.name,
    `${calls} calls`,
    `${AT_ONCE} at a time`,
    seconds(elapsed),
    `longest ${seconds(count.slowestMs)}`,
  );
  printFigure("  faults", `${hits} servers killed or stopped`, `${count.killed} clients killed`);
  printFigure("  served by a server", `${(100 - (100 * oneShots) / calls).toFixed(2)}%`, `${oneShots} one-shot`);
  printFigure("  denials", `${count.denied} of ${count.due}`);
  printFigure("  hooks that ran twice", twice.length, `${untold.length} without a warning`);
  verifyFlat(samples);

  const last = findServer();
  if (host.stop) host.stop();
  else if (last) signal(last, "SIGTERM");
  const left = await remainingProcesses();
  verify(left.length === 0, "nothing outlives the server", left);
}

/**
 * Compares the last third of the samples with the second. In the first, the server is still warming up.
 * @param {Sample[]} samples
 */
function verifyFlat(samples) {
  const third = Math.floor(samples.length / 3);
  /** @param {keyof Sample} key */
  const medians = (key) =>
    [samples.slice(third, -third), samples.slice(-third)].map(
      (part) => part.map((sample) => sample[key]).sort((a, b) => a - b)[part.length >> 1] ?? NaN,
    );
  const [[memory = NaN, lateMemory = NaN], [open = NaN, lateOpen = NaN]] = [
    medians("megabytes"),
    medians("descriptors"),
  ];
  const peak = samples.at(-1)?.peak ?? NaN;
  const megabytes = samples.map((sample) => sample.megabytes).join(" ");
  verify(lateMemory <= memory * 1.1, "the server's memory is flat", megabytes);
  verify(peak < MAX_MEGABYTES, `the server stays under ${MAX_MEGABYTES} MB`, { peak, megabytes });
  // Each call in flight holds a few.
  verify(lateOpen <= open + 3 * AT_ONCE, "the server's descriptors are flat", { open, lateOpen });
  printFigure(
    "  left alone",
    `${memory} then ${lateMemory} MB`,
    `peak ${peak} MB`,
    `${open} then ${lateOpen} descriptors`,
  );
}

/**
 * @param {number} pid
 * @returns {Sample}
 */
export function sampleOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  /** @param {string} field */
  const read = (field) => Math.round((Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024) / 1e6);
  return { megabytes: read("VmRSS"), peak: read("VmHWM"), descriptors: readdirSync(`/proc/${pid}/fd`).length };
}

/**
 * Returns whether the process was still there.
 * @param {number} pid
 * @param {NodeJS.Signals} name
 */
function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
