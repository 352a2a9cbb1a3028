import { objectOf, stringOf, type JsonObject } from "../../base/json.js";
import type { Adapter } from "../adapter.js";
import { jsonReply } from "./replies.js";
import { plainText } from "./tools.js";

/** What a bridge adds to its host's event: payload fields that the host keeps elsewhere, such as `session_id`. */
export const bridgeFieldsOf = (raw: JsonObject): JsonObject => objectOf(raw.bridge);

/** What the hosts that hookrun reaches through a bridge share. An installed bridge outlives upgrades: only add to its reply. */
export const bridged: Pick<Adapter, "bridged" | "serial" | "projectDir" | "cwd" | "encode"> = {
  bridged: true,
  serial: true,
  projectDir: ({ raw }) => stringOf(bridgeFieldsOf(raw).cwd),
  cwd: ({ raw }) => stringOf(bridgeFieldsOf(raw).cwd),
  encode({ overrides, ...response }, { wanted }) {
    const tool_response = overrides.tool_response === undefined ? undefined : plainText(overrides.tool_response);
    const tools = overrides.tools?.map((tool) => objectOf(objectOf(tool).function ?? tool).name ?? tool);
    return jsonReply({ version: 1, ...response, overrides: { ...overrides, tool_response, tools }, wanted });
  },
};
