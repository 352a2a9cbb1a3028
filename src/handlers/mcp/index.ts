import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../base/errors.js";
import { isObject, tryParse, type JsonObject } from "../../base/json.js";
import { version } from "../../base/package.js";
import { abortSignalOf } from "../../base/signal.js";
import { fillTemplate } from "../../base/template.js";
import type { Hook } from "../../protocol/hook.js";
import { LIMITS } from "../../protocol/limits.js";
import { failed, type AttemptResult } from "../../protocol/outcome.js";
import { readAnswer } from "../../protocol/read-answer.js";
import { Variables } from "../endpoint.js";
import type { Handler } from "../handler.js";

/**
 * A tool result with one of these keys is read as an answer. Keys such as `data` and `message` are left out, because
 * they are also common in ordinary results.
 */
const ANSWER_KEYS = [
  ...["decision", "halt", "context", "overrides", "inject", "additionalContext"],
  ...["hookSpecificOutput", "permissionDecision", "updatedInput", "continue", "systemMessage"],
];

/** Connects to a server, calls one tool, and disconnects. */
export const callTool: Handler<"mcp"> = async ({ via, tool, arguments: template }, attempt) => {
  const { hook, payload, env } = attempt;
  const signal = abortSignalOf(attempt.signal);
  if (!via) return failed("invalid-hook", "names no server");
  const variables = new Variables(env);
  const connection =
    "url" in via
      ? (await import("./http.js")).connect(via, variables, attempt)
      : (await import("./stdio.js")).connect(via, variables, attempt);
  if (!("transport" in connection)) return connection;
  try {
    // A server that was just launched starts up while the SDK loads.
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const client = new Client({ name: "hookrun", version: version() });
    const options = { signal, timeout: LIMITS.durationMs };
    signal.throwIfAborted();
    // Parts of the handshake take no signal.
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(new Error("aborted"))),
    );
    const call = async () => {
      await client.connect(connection.transport, options);
      return client.callTool(
        { name: tool, arguments: fillTemplate(template, payload) as JsonObject },
        undefined,
        options,
      );
    };
    const result = (await Promise.race([call(), aborted])) as CallToolResult;
    return result.isError
      ? failed("service", `got an error from the tool ${tool}`, variables.quote(textsOf(result).join("\n")))
      : readResult(result, hook);
  } catch (error) {
    return (
      connection.explain(error) ??
      failed("service", "got an error from its MCP server", variables.quote(messageOf(error)))
    );
  } finally {
    await connection.end();
  }
};

function readResult(result: CallToolResult, { output }: Hook): AttemptResult {
  const texts = textsOf(result);
  const text = texts.join("\n\n").trim() || JSON.stringify(result.structuredContent ?? {});
  if (text === "{}") return { answer: {} };
  if (output === "auto") {
    const values = [result.structuredContent, ...texts.map(tryParse)];
    const answer = values.find((value) => isObject(value) && ANSWER_KEYS.some((key) => key in value));
    if (answer) return readAnswer(answer);
    if (texts.length === 1 && /^\{\s*"[^\n]*$/.test(text) && values[1] === undefined)
      return failed("malformed", "got JSON that does not parse", `It began: ${text.slice(0, 80)}`);
  }
  return { answer: { context: text } };
}

/** The text parts of a result. Images, audio and links cannot be used as context. */
const textsOf = ({ content = [] }: CallToolResult): string[] =>
  content.flatMap((part) =>
    part.type === "text" ? part.text : part.type === "resource" && "text" in part.resource ? part.resource.text : [],
  );
