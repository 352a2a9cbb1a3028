import { resolve } from "node:path";
import { stringOf, type JsonObject } from "../../base/json.js";
import { loadConfig } from "../../config/load.js";
import { startCall } from "../../engine/call.js";
import { lastDeadlineOf } from "../../engine/deadline.js";
import type { EventSpec } from "../../protocol/events.js";
import type { FireInput } from "./input.js";
import { requestOf, type FireOptions } from "./options.js";

/**
 * The deadline of a call whose payload is slow to arrive or to parse, in milliseconds from its start. It may be set in
 * a config, so that is loaded ahead of the engine, by the `fields` that have arrived. It changes no state.
 */
export async function deadlineForPayload(
  event: EventSpec,
  options: FireOptions,
  input: FireInput,
  fields: JsonObject,
): Promise<number> {
  const request = requestOf(options, input);
  const { env, cwd, trust, projectDir = cwd } = request;
  const call = startCall({ ...request, event: await canonicalName(event, options), payload: {}, dryRun: true });
  const configFile = request.configFile && resolve(cwd, request.configFile);
  const location = { env, cwd: resolve(cwd, stringOf(fields.cwd) ?? "."), projectDir, configFile, trust };
  // The engine reports a config that cannot be loaded.
  const config = await loadConfig(location, call.store).catch(() => undefined);
  return lastDeadlineOf(config?.hooks ?? [], call);
}

async function canonicalName({ name }: EventSpec, { agent }: FireOptions): Promise<string> {
  if (agent === undefined) return name;
  const adapter = await (await import("../../agents/registry.js")).loadAdapter(agent);
  return (await import("../../agents/events.js")).findAgentEvent(adapter, name)[1].event ?? name;
}
