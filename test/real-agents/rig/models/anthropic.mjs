// A stateless scripted model that speaks the Anthropic Messages protocol.
// The number of tool results in a request says which step comes next.
import { toolCall } from "./tool-call.mjs";

function nextBlock(body, shellCommands, { shellTool, shellInput }) {
  const blocks = body.messages.flatMap((message) => message.content);
  const step = blocks.filter((block) => block.type === "tool_result").length;
  const offered = body.tools?.some((tool) => tool.name === shellTool);
  if (!offered || step >= shellCommands.length) return { type: "text", text: "done" };
  return { type: "tool_use", id: `toolu_${step}`, ...toolCall(shellCommands[step], shellTool, shellInput) };
}

function streamEvents(message) {
  const [block] = message.content;
  const [empty, delta] =
    block.type === "text"
      ? [
          { ...block, text: "" },
          { type: "text_delta", text: block.text },
        ]
      : [
          { ...block, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
        ];
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "content_block_start", index: 0, content_block: empty },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: message.usage },
    { type: "message_stop" },
  ];
}

function sendJson(response, value) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** Builds an agent's `respond`. `shell` is `{ shellTool, shellInput }`: the tool's name, and its input for a command. */
export function anthropic(shell) {
  return ({ url, body, shellCommands }, response) => {
    if (url.includes("/count_tokens")) return sendJson(response, { input_tokens: 1 });
    if (!body.messages) return sendJson(response, { data: [] });
    const block = nextBlock(body, shellCommands, shell);
    const message = {
      id: `msg_${crypto.randomUUID()}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [block],
      stop_reason: block.type === "text" ? "end_turn" : "tool_use",
      stop_sequence: null,
      usage: { input_tokens: 1, output_tokens: 1 },
    };
    if (!body.stream) return sendJson(response, message);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of streamEvents(message))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  };
}
