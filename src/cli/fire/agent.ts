import type { Adapter } from "../../agents/adapter.js";
import { objectOf } from "../../agents/fields.js";
import { noticeOf } from "../../agents/notices.js";
import { agentNamed, loadAdapter, realHost } from "../../agents/registry.js";
import { translate, verdictOf, type Translated } from "../../agents/translate.js";
import { claimEvent, passOn, type Visit } from "../../agents/twins.js";
import { abilitiesOf, wantedBy, wireFor } from "../../agents/wires.js";
import type { Call, Fired } from "../../engine/call.js";
import { fire, isDisabled } from "../../engine/fire.js";
import { eventNamed, misspeltEvent } from "../../protocol/events.js";
import { isObject, type JsonObject } from "../../protocol/json.js";
import { textOf } from "../../protocol/payload.js";
import { emptyResponse, type ErrorReport } from "../../protocol/response.js";
import { stateFolder } from "../../state/folders.js";
import { Store } from "../../state/store.js";
import { escapeText } from "../terminal/text.js";
import type { Reply } from "./finish.js";

export interface AgentCall extends Omit<Call, "event" | "payload"> {
  /** Which of the installed entries the agent ran. Of several that get one event, only the first runs the hooks. */
  entry?: string;
  /** A slip on the command line. The hooks run all the same, and the user is told. */
  slip?: ErrorReport;
}

/**
 * Fires an agent's event: decodes its payload, runs the hooks, and encodes the reply that the agent takes.
 * `payload` is unchecked, and an Error stands for one that could not be read. It throws only for an unknown agent.
 */
export async function fireAgent(
  agent: string,
  event: string,
  payload: unknown,
  { entry, slip, ...base }: AgentCall,
): Promise<Fired & { reply: Reply }> {
  const named = agentNamed(agent);
  const adapter = await loadAdapter(realHost(named, payload, base.env));
  const raw = objectOf(payload);
  const translated = translateSafely(adapter, event, raw, base, entry !== undefined && adapter.name === named);
  const { native, wire } = translated;
  const name = misspeltEvent(event) ? event : (translated.event ?? wire.event ?? native);
  const store = base.store ?? new Store(stateFolder(base.env), base.dryRun);
  const id = textOf(translated.payload.session_id);
  const session = id === undefined || isDisabled(base.env) ? undefined : `${adapter.name} ${id.slice(0, 200)}`;
  const visit: Visit | undefined =
    session && entry ? { adapter, session, entry: `${named} ${entry}`, native, raw } : undefined;

  const now = base.now ?? Date.now;
  const claim = visit && !translated.skip ? claimEvent(visit, store, now()) : undefined;
  const idle = translated.skip || claim === "taken";
  const fired: Fired = idle
    ? { response: emptyResponse(eventNamed(name).name), outcomes: [] }
    : await fire({
        ...base,
        store,
        event: name,
        payload:
          translated.failure ?? (isObject(payload) && !(payload instanceof Error) ? translated.payload : payload),
        parts: translated.parts,
        retryPrompt: translated.retryPrompt,
        host: adapter.name,
        projectDir: adapter.projectDir({ raw, env: base.env }) ?? base.projectDir,
        abilities: abilitiesOf(wire, name),
      });
  const { response, config } = fired;
  if (slip) response.error ??= slip;
  if (visit && claim === "claimed" && adapter.serial)
    passOn(visit, store, now(), response.decision === "deny" && eventNamed(name).gate === true);

  const wanted = wantedBy(config?.hooks ?? [], adapter);
  if (entry && config && wanted.length > 0 && !adapter.bridged && response.event === "session-start") {
    const { unconnected } = await import("../../agents/install/unconnected.js");
    response.warnings.push(...unconnected(adapter, wanted, { env: base.env, projectDir: config.projectDir }));
  }
  const verdict = verdictOf(response, translated);
  const shows = !idle && wire.can.includes("tell") && (adapter.tells?.(verdict) ?? true);
  const notice = noticeOf(response, { store, session, shows, newTurn: !idle && name === "user-prompt-submit" });
  const occasion = { native, raw, event: wire.event ?? native, wanted: config && wanted };
  const reply = adapter.encode({ ...verdict, notice: notice && escapeText(notice) }, occasion);
  // Whatever the agent makes of it, someone who runs the command by hand sees why nothing happened.
  if (response.error && reply.exitCode === 0) reply.stderr = `hookrun: ${escapeText(response.error.message)}\n`;
  return { ...fired, reply };
}

/** A payload that cannot be decoded goes to the engine as an error, so that a critical guard still denies. */
function translateSafely(
  adapter: Adapter,
  event: string,
  raw: JsonObject,
  { env, cwd }: Pick<Call, "env" | "cwd">,
  installed: boolean,
): Translated & { failure?: unknown } {
  try {
    return translate(adapter, event, raw, { env, cwd, installed });
  } catch (failure) {
    const [native, wire] = wireFor(adapter, event);
    return { native, wire, payload: {}, failure };
  }
}
