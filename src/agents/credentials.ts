import { isObject, type JsonObject } from "../protocol/json.js";

const SECRET =
  /^(.*api[-_]?key|key|.*token|.*secret.*|password|authorization|credentials?|headers|env|provider_?options)$/i;

/** The model's own words and what a tool gave back. A guard must see them whole, whatever their keys are called. */
const VERBATIM = /^(tool_?(input|args|response|result|output)|args|params|result|content)$/i;

/** An agent's payload less its settings that hold credentials, such as a provider's key or an MCP server's arguments. */
export function withoutCredentials(raw: JsonObject): JsonObject {
  const kept = Object.entries(raw).flatMap(([key, value]): [string, unknown][] => {
    if (SECRET.test(key)) return [];
    // pi gives a tool's arguments as `input`, and Cursor names an MCP server by its address or command line.
    if (VERBATIM.test(key) || (key === "input" && "toolName" in raw)) return [[key, value]];
    if (("mcp_server_name" in raw || "server_name" in raw) && /^(command|.*url)$/.test(key)) return [];
    return [[key, clean(key === "mcp_context" && isObject(value) ? { ...value, args: undefined } : value)]];
  });
  return Object.fromEntries(kept);
}

const clean = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(clean) : isObject(value) ? withoutCredentials(value) : value;
