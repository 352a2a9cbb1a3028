import { objectOf, stringOf, type JsonObject } from "../../base/json.js";
import type { Adapter } from "../adapter.js";
import { jsonReply } from "./replies.js";
import { plainText } from "./tools.js";

/** What a bridge adds to its host's event: payload fields that the host keeps elsewhere, such as `session_id`. */
export const bridgeFieldsOf = (raw: JsonObject): JsonObject => objectOf(raw.bridge);

/**
 * The part of an adapter that all bridged agents share. An installed bridge outlives upgrades of hookrun, so fields may
 * be added to the reply but never changed or removed.
 */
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
