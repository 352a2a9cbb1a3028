import type { Env } from "../base/env.js";
import type { JsonObject } from "../base/json.js";
import type { Overrides } from "../generated/answer.js";
import type { OverrideKey } from "../protocol/events.js";
import type { Reply } from "../protocol/reply.js";

/** One thing that an agent can do with a response. `tell` is showing text to the user. */
export type Ability = "deny" | "ask" | "allow" | "halt" | "context" | "context-on-deny" | "tell" | OverrideKey;

/** One of an agent's own events. */
export interface AgentEvent {
  /** hookrun's event. Absent where there is no counterpart: then it is a custom event of the agent's name. */
  readonly event?: string;
  /** Other events that `decode` may find it to be. */
  readonly also?: readonly string[];
  readonly can: readonly Ability[];
  readonly maxContextChars?: number;
  readonly maxContextBytes?: number;
  /** The longest that the agent waits for it, if that is under ten minutes. */
  readonly limitSeconds?: number;
  /** `on-demand`: costly, so connected only while a hook wants it. `never`: another wire reports the same thing. */
  readonly connect?: "on-demand" | "never";
}

/** An event as the agent sent it. */
export interface ReceivedEvent {
  /** The agent's name for the event. */
  native: string;
  raw: JsonObject;
  env: Env;
  /** The folder that relative paths start from. */
  cwd: string;
  /** It came by an entry that `hookrun install` wrote for this agent, so the other entries exist too. */
  installed: boolean;
}

export interface DecodedEvent {
  /** The fields that differ from the agent's own. */
  payload: JsonObject;
  /** In place of the wire's event. */
  event?: string;
  parts?: JsonObject[];
  /** Turns a rewritten `tool_input` back into the agent's. Absent where it cannot be rewritten. */
  restore?: (input: JsonObject) => unknown;
  /** What the wire can do, but not in this case. */
  cannot?: readonly Ability[];
  retryPrompt?: "maybe" | true;
  /** It is no event for hooks: a streamed chunk, a repeat, the agent's own housekeeping. */
  skip?: boolean;
}

/** A response, cut to what the wire can do. */
export interface AgentResponse {
  decision?: "allow" | "ask" | "deny";
  /** Never empty beside a denial, a question or a halt. */
  reason?: string;
  halt?: true;
  context?: string;
  /** `tool_input` has the agent's own keys. */
  overrides: Overrides;
  /** For the user alone. */
  notice?: string;
}

export interface AnsweredEvent extends Pick<ReceivedEvent, "native" | "raw"> {
  /** hookrun's name for the wire's event. */
  event: string;
  /** The on-demand events that some hook wants. Absent if no config was read. */
  wanted?: readonly string[];
}

/** An agent's protocol. What installs it is apart, in setups/, so that a call does not load it. */
export interface Adapter {
  readonly name: string;
  readonly title: string;
  /** The version that the real-agent tests run. Absent where the adapter rests on documentation. */
  readonly tested?: string;
  /** By the agent's own event names. */
  readonly events: Readonly<Record<string, AgentEvent>>;
  /** It runs the entries of an event one after another, each seeing the changes of the last. */
  readonly serial?: true;
  /** It has no command hooks: a generated file in its own process calls hookrun. */
  readonly bridged?: true;
  projectDir(received: Pick<ReceivedEvent, "raw" | "env">): string | undefined;
  /** Where the payload does not always have a `cwd`. */
  cwd?(received: Pick<ReceivedEvent, "raw" | "env">): string | undefined;
  decode(received: ReceivedEvent): DecodedEvent;
  encode(response: AgentResponse, occasion: AnsweredEvent): Reply;
  /** Whether a notice can go beside this verdict, where that is not always so. */
  tells?(response: AgentResponse): boolean;
}
