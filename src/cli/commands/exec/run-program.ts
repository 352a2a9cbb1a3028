import { execa } from "execa";
import { monotonicMs } from "../../../base/duration.js";
import { openCaptures } from "./capture-output.js";
import { relaySignals } from "./relay-signals.js";

export interface ProgramResult {
  exit: number | NodeJS.Signals;
  /** The end of each stream; empty unless captured. */
  stdout: string;
  stderr: string;
  durationMs: number;
  /** Why it did not start, or its output was lost. */
  problem?: string;
}

/** Runs a program on this process's streams. With `capture`, its output passes through here on the way. */
export async function runProgram([program = "", ...args]: string[], capture: boolean): Promise<ProgramResult> {
  const [out, err] = capture ? await openCaptures() : [];
  const relay = relaySignals();
  const startedAt = monotonicMs();
  // execa's types know only the first ten descriptors.
  const stdio = ["inherit", out?.fd ?? "inherit", err?.fd ?? "inherit"] as ["inherit", 1, 2];
  const child = execa(program, args, { stdio, reject: false, cleanup: false, forceKillAfterDelay: false });
  for (const stream of [out, err]) stream?.release();
  relay.to(child.pid);
  const { exitCode, signal, code } = await child;
  const durationMs = Math.round(monotonicMs() - startedAt);
  relay.stop();
  const [stdout = "", stderr = ""] = await Promise.all([out?.finish(), err?.finish()]);
  const exit = signal ?? exitCode;
  // The command wrote to the capture's pipe, so it cannot know that the real output failed, as on a full disk.
  const lost = [out?.broken, err?.broken].find((why) => why && why !== "EPIPE");
  if (lost)
    return { exit: exit || 1, stdout, stderr, durationMs, problem: `The output could not be written (${lost}).` };
  if (exit !== undefined) return { exit, stdout, stderr, durationMs };

  const hint = /\s/.test(program) ? " For shell syntax, write: hookrun exec -- sh -c '…'" : "";
  const problem = code === "ENOENT" ? `${program}: command not found.${hint}` : `${program} cannot be run (${code}).`;
  return { exit: code === "ENOENT" ? 127 : 126, stdout, stderr, durationMs, problem };
}
