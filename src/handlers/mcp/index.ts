import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../base/errors.js";
import { sameJson, type JsonObject } from "../../base/json.js";
import { version } from "../../base/package.js";
import { abortSignalOf } from "../../base/signal.js";
import { fillTemplate } from "../../base/template.js";
import { isRefusal } from "../../protocol/answer.js";
import { isCritical, type Hook } from "../../protocol/hook.js";
import { LIMITS } from "../../protocol/limits.js";
import { failed, type AttemptResult } from "../../protocol/outcome.js";
import { readReply } from "../../protocol/read-reply.js";
import { Variables } from "../endpoint.js";
import type { Handler } from "../handler.js";

/** Connects to a server, calls one tool, and disconnects. */
export const callTool: Handler<"mcp"> = async ({ via, tool, arguments: template }, attempt) => {
  const { hook, payload, env } = attempt;
  const signal = abortSignalOf(attempt.signal);
  if (!via) return failed("invalid-hook", "names no server");
  const variables = new Variables(env);
  const connection =
    "url" in via
      ? (await import("./http.js")).connect(via, variables, attempt)
      : await (await import("./stdio.js")).connect(via, variables, attempt);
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
    const read = readResult(result, hook);
    return result.isError && !isRefusal(read.answer)
      ? failed("service", `got an error from the tool ${tool}`, variables.quote(textsOf(result).join("\n")))
      : read;
  } catch (error) {
    return (
      connection.explain(error) ??
      failed("service", "got an error from its MCP server", variables.quote(messageOf(error)))
    );
  } finally {
    await connection.end();
  }
};

function readResult(result: CallToolResult, hook: Hook): AttemptResult {
  const { content = [], structuredContent } = result;
  const texts = textsOf(result);
  if (isCritical(hook) && content.length > 0 && texts.length === 0 && !structuredContent)
    return failed("malformed", "got a result with no text", "Have the tool answer in text or in structuredContent.");
  // Servers wrap a tool's plain return value in an object of one key, as in `{ "result": "…" }`, beside its text.
  const wrapped =
    Object.keys(structuredContent ?? {}).length === 1
      ? (structuredContent?.result ?? structuredContent?.content)
      : undefined;
  const isEcho = typeof wrapped === "string" ? texts.includes(wrapped) : sameJson(structuredContent, { result: null });
  return readReply(hook, { texts, value: isEcho ? undefined : structuredContent, isLookup: true });
}

/** The text parts of a result. Images, audio and links cannot be used as context. */
const textsOf = ({ content = [] }: CallToolResult): string[] =>
  content.flatMap((part) =>
    part.type === "text" ? part.text : part.type === "resource" && "text" in part.resource ? part.resource.text : [],
  );
