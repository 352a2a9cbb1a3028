// A scripted model that speaks the Gemini API.
// It keeps no state: the number of tool results in a request says which shell command comes next.
import { toolCall } from "./tool-call.mjs";

const USAGE = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };

/** Builds an agent's `respond`. `shellTool` is the name of the agent's shell tool. */
export function gemini({ shellTool }) {
  function nextParts(body, shellCommands) {
    const step = body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse).length;
    const offered = body.tools
      ?.flatMap((group) => group.functionDeclarations ?? [])
      .some(({ name }) => name === shellTool);
    // The answer comes in two pieces, so that whatever an agent does per streamed chunk happens more than once.
    if (!offered || step >= shellCommands.length) return [{ text: "do" }, { text: "ne" }];
    const { name, input } = toolCall(shellCommands[step], shellTool);
    return [{ functionCall: { name, args: input } }];
  }

  return function respond({ url, body, shellCommands }, response) {
    if (url.includes(":countTokens")) return sendJson(response, { totalTokens: 1 });
    if (url.includes(":generateContent")) {
      const wantsJson = body.generationConfig?.responseMimeType === "application/json";
      return sendJson(response, chunk({ text: wantsJson ? "{}" : "done" }, true));
    }
    if (!url.includes(":streamGenerateContent")) return sendJson(response, { models: [] });

    const parts = nextParts(body, shellCommands);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const part of parts) response.write(`data: ${JSON.stringify(chunk(part, part === parts.at(-1)))}\n\n`);
    response.end();
  };
}

function chunk(part, last) {
  const candidate = { index: 0, content: { role: "model", parts: [part] } };
  return last
    ? { candidates: [{ ...candidate, finishReason: "STOP" }], usageMetadata: USAGE }
    : { candidates: [candidate] };
}

function sendJson(response, value) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
}
