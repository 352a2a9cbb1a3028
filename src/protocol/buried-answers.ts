import { tryParse } from "../base/json.js";
import type { Answer } from "./answer.js";
import { LIMITS } from "./limits.js";
import { readAnswer } from "./read-answer.js";

/** Only text around one of these keys is parsed, so that a flood of source code or JSON log lines stays cheap. */
const DECISIVE_KEY =
  /"(?:decision|permissionDecision|halt|continue|overrides|updated\w{1,20}|tool_input|tool_response)"\s{0,80}:/g;

/**
 * Finds the answers that are mixed with other output, in linear time. A candidate is an object within one line, or a
 * block from a line that starts with "{" to the next line that starts with "}" or to the end of the text. `complete` is
 * false if the search has stopped at its limit.
 */
export function buriedAnswers(output: string): { answers: Answer[]; complete: boolean } {
  const text = `\n${output}\n`;
  const answers: Answer[] = [];
  const consider = (candidate: string) => {
    const { answer } = readAnswer(candidate.startsWith("{") ? tryParse(candidate) : undefined);
    if (answer) answers.push(answer);
  };
  let [lines, lineEnd, blockEnd] = [0, 0, 0];
  for (const { index } of text.matchAll(DECISIVE_KEY)) {
    if (index < lineEnd) continue;
    if (++lines > LIMITS.answerLikeLines) return { answers, complete: false };
    lineEnd = text.indexOf("\n", index);
    const line = text.slice(text.lastIndexOf("\n", index), lineEnd);
    consider(line.slice(line.indexOf("{"), line.lastIndexOf("}") + 1));
    if (index < blockEnd) continue;
    const closing = text.indexOf("\n}", index);
    const stretch = text.slice(blockEnd, (blockEnd = closing < 0 ? text.length : closing + 2));
    consider(stretch.slice(stretch.lastIndexOf("\n{") + 1));
  }
  return { answers, complete: true };
}
