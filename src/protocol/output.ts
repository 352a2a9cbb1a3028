import { stripVTControlCharacters } from "node:util";
import { isObject, tryParse } from "../base/json.js";
import { isRefusal } from "./answer.js";
import { eventNamed } from "./events.js";
import type { Hook } from "./hook.js";
import { failed, type AttemptResult } from "./outcome.js";
import { hasKnownKey, readAnswer } from "./read-answer.js";

/** The output and exit status of a hook's process. */
export interface Output {
  stdout: string;
  stderr: string;
  /** The end of both streams, in the order of arrival. */
  tail: string;
  /** A signal's name if it was killed. */
  exit: number | string;
}

type ReadOptions = Pick<Hook, "output" | "event">;

const STARTS_LIKE_JSON = /^(\{|\[\s*[{"])/;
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

/** Reads the text of a successful hook: nothing, plain text, or one JSON object. */
export function readText(hook: ReadOptions, printed: string): AttemptResult {
  const text = printed.trim();
  if (text === "") return { answer: {} };
  const likeJson = STARTS_LIKE_JSON.test(text);
  const value = likeJson ? tryParse(text) : undefined;
  if (value !== undefined) {
    const isData = hook.output === "context" && !(isObject(value) && (hasKnownKey(value) || text === "{}"));
    return isData ? { answer: { context: text } } : readAnswer(value);
  }
  const buried = hook.output === "context" ? [] : buriedAnswers(text);
  const standing = buried.find(isRefusal) ?? buried.find((answer) => answer.decision === "ask");
  if (standing) {
    const message = "printed other text around its answer, which stands. Send that text to stderr.";
    return { answer: standing, warnings: [{ code: "noise", message }] };
  }
  if (likeJson) return failed("malformed", "printed JSON that does not parse", `It began: ${text.slice(0, 80)}`);
  if (buried.some((answer) => answer.decision ?? answer.overrides)) {
    return failed("malformed", "printed other text around its answer", "Send that text to stderr.");
  }
  return { answer: hook.output === "context" || eventNamed(hook.event).plainContext ? { context: text } : {} };
}

/**
 * Finds the answers that are mixed with other output. A candidate is an object within one line, or a block from a line
 * that starts with "{" to the next line that starts with "}" or to the end of the text.
 */
function buriedAnswers(text: string) {
  const lines = text.split("\n");
  const candidates: string[] = [];
  let opened: number | undefined;
  for (const [index, line] of lines.entries()) {
    const brace = line.indexOf("{");
    if (brace >= 0 && DECISIVE_KEY.test(line)) candidates.push(line.slice(brace, line.lastIndexOf("}") + 1));
    if (brace === 0) opened = index;
    if (opened !== undefined && opened < index && (line.startsWith("}") || index === lines.length - 1)) {
      candidates.push(lines.slice(opened, index + 1).join("\n"));
      opened = undefined;
    }
  }
  return candidates.flatMap((candidate) => readAnswer(tryParse(candidate)).answer ?? []);
}

/** Only a line with one of these keys is parsed, so that a flood of JSON log lines stays cheap. */
const DECISIVE_KEY = /"(decision|permissionDecision|halt|continue|overrides|updatedInput|tool_input)"/;

function crash({ exit, stderr }: Output): AttemptResult {
  const detail = stripVTControlCharacters(stderr).trim().slice(-500) || undefined;
  if (typeof exit === "string") return failed("crash", `was killed by ${exit}`, detail);
  if (exit === 127) return failed("launch", "could not start: a command was not found (exit code 127)", detail);
  if (exit === 126) return failed("launch", "could not start: a command is not executable (exit code 126)", detail);
  return failed("crash", `exited with code ${exit}`, detail);
}
