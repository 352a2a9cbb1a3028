import { isObject, tryParse, type JsonObject } from "../base/json.js";
import { isRefusal, STRICTNESS } from "./answer.js";
import { buriedAnswers } from "./buried-answers.js";
import { eventNamed } from "./events.js";
import { isCritical, type Hook } from "./hook.js";
import { countValues, VALUE_LIMIT } from "./json-values.js";
import { LIMITS } from "./limits.js";
import { failed, type AttemptResult } from "./outcome.js";
import { hasKnownKey, readAnswer, STRAY_REFUSAL, unknownKeysHint } from "./read-answer.js";

export type ReadOptions = Pick<Hook, "output" | "event" | "fallback">;

/** What a handler has got from a hook, before anything is made of it. */
export interface HookReply {
  /** A command's stdout, an HTTP body, a module's string, or each text of an MCP result. */
  texts?: readonly string[];
  /** What a module has returned, or the structured content of an MCP result. */
  value?: unknown;
  /** The reply is that of a tool or a provider, so whatever is not an answer is context, on any event. */
  isLookup?: boolean;
}

/** One part of a reply is an answer, a failure or, where this is undefined, plain content. */
type Meaning = AttemptResult | undefined;

const STARTS_LIKE_JSON = /^(\{|\[\s*[{"])/;
const ENCODED_TWICE = /^"(\s|\\[nrt]){0,80}\{(\s|\\[nrt]){0,80}\\"/;
/** A guard's text that starts with a verdict, or that has a decision in something other than whole JSON. */
const SEEMS_TO_REFUSE = [
  /^["']?(deny|denied|block|blocked|ask|false)["']?[ \t]*($|[:.!\r\n])/i,
  /\b(decision|permissionDecision)[\\"']{0,4} ?[:=] ?[\\"']{0,4}(de|bl|as)/i,
  /["'](deny|denied|block|blocked|halt)["']: ?true/i,
];

/** Of a lookup's JSON, only these keys make an answer. Others, such as `data` and `message`, are common in results. */
const ANSWER_KEYS = [
  ...["decision", "halt", "context", "overrides", "inject", "additionalContext"],
  ...["hookSpecificOutput", "permissionDecision", "updatedInput", "continue", "systemMessage"],
];

/**
 * Decides what a hook's reply means, whichever way the hook was run. Among its parts, a refusal beats a failure, which
 * beats any other answer. What a critical hook says must be understood, or it is a failure.
 */
export function readReply(hook: ReadOptions, { texts: given = [], value, isLookup = false }: HookReply): AttemptResult {
  if (hook.output === "ignore") return { answer: {} };
  const texts = given.map((text) => text.trim()).filter((text) => text !== "");
  const meanings = [
    value == null ? undefined : readValue(hook, value, isLookup),
    ...texts.map((text) => readPart(hook, text, isLookup)),
  ].filter((meaning) => meaning !== undefined);
  if (meanings.length > 0) return meanings.reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a));

  const context = texts.filter((text) => text !== "{}").join("\n\n") || JSON.stringify(value ?? {});
  const takesContext = isLookup || hook.output === "context" || eventNamed(hook.event).plainContext;
  return { answer: takesContext && context !== "{}" ? { context } : {} };
}

function weightOf({ answer, failure }: AttemptResult): number {
  if (isRefusal(answer)) return STRICTNESS.length + 1;
  return failure ? STRICTNESS.length : STRICTNESS.indexOf(answer?.decision ?? "none");
}

function readPart(hook: ReadOptions, text: string, isLookup: boolean): Meaning {
  const likeJson = STARTS_LIKE_JSON.test(text);
  const value = likeJson && countValues(text) <= LIMITS.answerValues ? tryParse(text) : undefined;
  if (value !== undefined) return readValue(hook, value, isLookup);

  // What a lookup has found for a prompt may quote an answer, which must not decide anything.
  const isContent = hook.output === "context" || (isLookup && !isCritical(hook) && eventNamed(hook.event).plainContext);
  const { answers, pastLimit } = isContent ? { answers: [], pastLimit: undefined } : buriedAnswers(text);
  const standing = answers.find(isRefusal) ?? answers.find((answer) => answer.decision === "ask");
  if (standing && (!pastLimit || isRefusal(standing))) {
    const message = "printed other text around its answer, which stands. Send that text to stderr.";
    return { answer: standing, warnings: [{ code: "noise", message }] };
  }
  if (isBinary(text))
    return failed("malformed", "gave bytes that are not UTF-8 text", "Send UTF-8, not UTF-16 or compressed data.");
  if (isLookup && hook.output === "context") return undefined;
  const limit = likeJson && countValues(text) > LIMITS.answerValues ? VALUE_LIMIT : pastLimit;
  if (limit) return failed("oversized", `gave more than ${limit}`);
  if (ENCODED_TWICE.test(text))
    return failed("malformed", "gave JSON that is encoded twice", "Send the object, not a string that holds it.");
  if (likeJson && !(isLookup && !isCritical(hook) && isListing(text)))
    return failed("malformed", "printed JSON that does not parse", `It began: ${text.slice(0, 80)}`);
  if (answers.some((answer) => answer.decision ?? answer.overrides))
    return failed("malformed", "printed other text around its answer", "Send that text to stderr.");
  if (!isContent && isCritical(hook) && SEEMS_TO_REFUSE.some((pattern) => pattern.test(text)))
    return failed("malformed", "seems to refuse, in a form that is not read", 'Answer {"decision": "deny"}.');
  return undefined;
}

function readValue(hook: ReadOptions, value: unknown, isLookup: boolean): Meaning {
  const object = isObject(value) ? value : undefined;
  if (object && Object.keys(object).length === 0) return undefined;
  if (hook.output === "context" && (isLookup || !(object && hasKnownKey(object)))) return undefined;
  const read = readAnswer(value);
  if (!isCritical(hook)) {
    const isAnswer = object && (read.failure?.cause === STRAY_REFUSAL || ANSWER_KEYS.some((key) => key in object));
    return isAnswer || !isLookup ? read : undefined;
  }
  if (!object || read.failure || isRefusal(read.answer) || read.answer?.decision) return read;
  if (!hasKnownKey(object) && !reportsSuccess(object)) {
    const fix = `${unknownKeysHint(object)}${isLookup ? " For a lookup, set output: context." : ""}`;
    return failed("malformed", "gave an answer with no known key", fix);
  }
  return reportsError(object) ? failed("malformed", "reported an error in place of a decision") : read;
}

/** Many services that have no objection say only this. */
const reportsSuccess = ({ ok, success, allow, allowed, status }: JsonObject): boolean =>
  [ok, success, allow, allowed].includes(true) || status === "ok";

const reportsError = ({ error, ok, success }: JsonObject): boolean =>
  Boolean(error) || ok === false || success === false;

/** Whether a lookup's text only starts like JSON, as a line of JSON for each result does, and was not cut off. */
const isListing = (text: string): boolean =>
  !/^[[\s]*\{\s*("|$)/.test(text) || tryParse(text.split("\n", 1)[0] ?? "") !== undefined;

/** UTF-16 has NULs, and compressed data is largely undecodable. A stray byte in a text is neither. */
function isBinary(text: string): boolean {
  const start = text.slice(0, 1024);
  const unreadable = start.match(/\uFFFD|[^\P{Cc}\s]/gu)?.length ?? 0;
  return text.includes("\0") || (unreadable > 3 && unreadable > start.length / 3);
}
