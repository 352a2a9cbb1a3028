import { isObject, type JsonObject } from "../../base/json.js";
import { normalizeName } from "../../protocol/events.js";

const SECRET = ["key", "password", "authorization", "credential", "credentials", "headers", "env", "provideroptions"];

/** Keys that hold the model's own words or a tool's output. Nothing in them is removed: a guard must see it all. */
const VERBATIM = [
  "toolinput",
  "toolargs",
  "toolresponse",
  "toolresult",
  "tooloutput",
  "args",
  "params",
  "result",
  "content",
];

const isSecret = (name: string): boolean =>
  SECRET.includes(name) || name.endsWith("apikey") || name.endsWith("token") || name.includes("secret");

/**
 * An agent's payload less its settings that hold credentials, such as a provider's key or an MCP server's arguments.
 */
export function withoutCredentials(raw: JsonObject): JsonObject {
  const kept = Object.entries(raw).flatMap(([key, value]): [string, unknown][] => {
    const name = normalizeName(key);
    if (isSecret(name)) return [];
    // pi gives a tool's arguments as `input`, and Cursor names an MCP server by its address or command line.
    if (VERBATIM.includes(name) || (key === "input" && "toolName" in raw)) return [[key, value]];
    if (("mcp_server_name" in raw || "server_name" in raw) && /^(command|.*url)$/.test(key)) return [];
    return [[key, clean(key === "mcp_context" && isObject(value) ? { ...value, args: undefined } : value)]];
  });
  return Object.fromEntries(kept);
}

const clean = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(clean) : isObject(value) ? withoutCredentials(value) : value;
