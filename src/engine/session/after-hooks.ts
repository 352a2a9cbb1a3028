import type { Config } from "../../config/load.js";
import type { InputPayload } from "../../protocol/payload.js";
import type { Call } from "../call.js";
import { forgetContext } from "./forget-context.js";
import { noteSubagentStop, tracksSubagents } from "./subagents.js";

/** Updates the session for an event that the hooks have not denied. */
export function updateSessionAfterHooks({ event, session }: Call, input: InputPayload, config: Config): void {
  if (event.name === "subagent-stop" && tracksSubagents(config))
    session.ofSubagent.update((_, record) => noteSubagentStop(input, record));
  // Some agents have no event after a compaction, so the context is forgotten before it.
  if (event.name === "before-compact") session.update(forgetContext);
}
