import { tryParse } from "../base/json.js";
import type { Answer } from "./answer.js";
import { countValues, VALUE_LIMIT } from "./json-values.js";
import { LIMITS } from "./limits.js";
import { readAnswer } from "./read-answer.js";

/** Only text around one of these keys is parsed, so that a flood of source code or JSON log lines stays cheap. */
const DECISIVE_KEY =
  /"(?:decision|permissionDecision|halt|continue|overrides|updated\w{1,20}|tool_input|tool_response)"\s{0,80}:/g;

/**
 * Finds the answers that are mixed with other output, in linear time. A candidate is an object within one line, or a
 * block from a line that starts with "{" to the next line that starts with "}" or to the end of the text. `pastLimit`
 * names the limit at which the search has stopped, if any.
 */
export function buriedAnswers(output: string): { answers: Answer[]; pastLimit?: string } {
  const text = `\n${output}\n`;
  const answers: Answer[] = [];
  let values = 0;
  const consider = (candidate: string) => {
    if (!candidate.startsWith("{") || (values += countValues(candidate)) > LIMITS.answerValues) return;
    const { answer } = readAnswer(tryParse(candidate));
    if (answer) answers.push(answer);
  };
  let [lines, lineEnd, blockEnd] = [0, 0, 0];
  for (const { index } of text.matchAll(DECISIVE_KEY)) {
    if (index < lineEnd) continue;
    if (++lines > LIMITS.answerLikeLines)
      return { answers, pastLimit: `${LIMITS.answerLikeLines} lines that look like answers` };
    lineEnd = text.indexOf("\n", index);
    const line = text.slice(text.lastIndexOf("\n", index), lineEnd);
    consider(line.slice(line.indexOf("{"), line.lastIndexOf("}") + 1));
    if (index < blockEnd) continue;
    const closing = text.indexOf("\n}", index);
    const stretch = text.slice(blockEnd, (blockEnd = closing < 0 ? text.length : closing + 2));
    consider(stretch.slice(stretch.lastIndexOf("\n{") + 1));
  }
  return { answers, pastLimit: values > LIMITS.answerValues ? VALUE_LIMIT : undefined };
}
