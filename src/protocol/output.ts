import { stripVTControlCharacters } from "node:util";
import { isRefusal } from "./answer.js";
import { failed, type AttemptResult } from "./outcome.js";
import { readReply, type ReadOptions } from "./read-reply.js";

/** The output and exit status of a hook's process. */
export interface Output {
  stdout: string;
  stderr: string;
  /** The end of both streams, in the order of arrival. */
  tail: string;
  /** A signal's name if it was killed. */
  exit: number | string;
}

const CHECK_REASON_CHARS = 4000;

/** Reads output by the hook's `output` mode and its exit code. */
export function readOutput(hook: ReadOptions, output: Output): AttemptResult {
  const { exit } = output;
  if (hook.output === "ignore") return exit === 0 ? { answer: {} } : crash(output);
  if (hook.output === "check") {
    if (typeof exit === "string") return crash(output);
    const reason = stripVTControlCharacters(output.tail).trim().slice(-CHECK_REASON_CHARS);
    return { answer: exit === 0 ? {} : { decision: "deny", reason: reason || `The check exited with code ${exit}.` } };
  }
  const read = readText(hook, output.stdout);
  if (exit === 0) return read;
  if (exit === 2 && hook.output === "auto") {
    const reason = output.stderr.trim() || read.answer?.reason;
    return {
      answer: { ...(isRefusal(read.answer) ? read.answer : {}), decision: "deny", ...(reason ? { reason } : {}) },
    };
  }
  return isRefusal(read.answer) ? read : crash(output);
}

/** Reads what a command has printed, or the body of an HTTP reply. */
export const readText = (hook: ReadOptions, text: string): AttemptResult => readReply(hook, { texts: [text] });

function crash({ exit, stderr }: Output): AttemptResult {
  const detail = stripVTControlCharacters(stderr).trim().slice(-500) || undefined;
  if (typeof exit === "string") return failed("crash", `was killed by ${exit}`, detail);
  if (exit === 127) return failed("launch", "could not start: a command was not found (exit code 127)", detail);
  if (exit === 126) return failed("launch", "could not start: a command is not executable (exit code 126)", detail);
  return failed("crash", `exited with code ${exit}`, detail);
}
