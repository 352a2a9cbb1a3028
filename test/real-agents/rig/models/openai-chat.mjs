// A scripted model that speaks the OpenAI Chat Completions API.
// It keeps no state: the number of tool results in a request says which shell command comes next.
import { toolCall } from "./tool-call.mjs";

const USAGE = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };

/**
 * Builds an agent's `respond`. `shellTool` is the name of the agent's shell tool, and
 * `shellInput` turns a command into that tool's arguments.
 */
export function openaiChat({ shellTool, shellInput }) {
  function nextToolCall(body, shellCommands) {
    const step = body.messages.filter(({ role }) => role === "tool").length;
    const offered = body.tools?.some((tool) => tool.function?.name === shellTool);
    if (!offered || step >= shellCommands.length) return undefined;
    const { name, input } = toolCall(shellCommands[step], shellTool, shellInput);
    return { index: 0, id: `call_${step}`, type: "function", function: { name, arguments: JSON.stringify(input) } };
  }

  return function respond({ url, body, shellCommands }, response) {
    if (!url.includes("/chat/completions")) return sendJson(response, { object: "list", data: [] });

    const call = nextToolCall(body, shellCommands);
    const message = call
      ? { role: "assistant", content: null, tool_calls: [call] }
      : { role: "assistant", content: "done" };
    const finish_reason = call ? "tool_calls" : "stop";
    const reply = (object, choice, usage) => ({
      id: "chatcmpl-rig",
      object,
      created: 0,
      model: body.model,
      choices: [{ index: 0, ...choice }],
      usage,
    });
    if (!body.stream) return sendJson(response, reply("chat.completion", { message, finish_reason }, USAGE));

    const chunks = [
      reply("chat.completion.chunk", { delta: message, finish_reason: null }),
      reply("chat.completion.chunk", { delta: {}, finish_reason }, USAGE),
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.end("data: [DONE]\n\n");
  };
}

function sendJson(response, value) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
}
