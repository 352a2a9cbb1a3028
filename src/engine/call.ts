import type { Config } from "../config/layers.js";
import type { Abilities } from "../protocol/abilities.js";
import type { EventSpec } from "../protocol/events.js";
import type { Env, Hook } from "../protocol/hook.js";
import type { Outcome } from "../protocol/outcome.js";
import type { InputPayload } from "../protocol/payload.js";
import type { Response } from "../protocol/response.js";
import type { Signal } from "../protocol/signal.js";
import type { Session } from "../state/session.js";
import type { Store } from "../state/store.js";

/** One event to fire, with all that the engine may know of the world. */
export interface Call {
  /** Any name or alias. */
  event: string;
  /** Unchecked. An Error stands for a payload that could not be read. */
  payload: unknown;
  /** For a patch or batch: what differs in the payload of each part. Each is judged on its own. */
  parts?: readonly InputPayload[];
  env: Env;
  /** The caller's folder, used where the payload names none that exists. */
  cwd: string;
  /** Epoch milliseconds. */
  now?: () => number;
  /** The agent's name. */
  host?: string;
  /** The folder in which the agent was started. */
  projectDir?: string;
  /** Defaults to all that the event allows. */
  abilities?: Abilities;
  /** This prompt is the agent's own, not the user's. `maybe`: the agent sends such prompts after a denied stop. */
  retryPrompt?: "maybe" | true;
  /** Replaces all discovery, and needs no trust. */
  configFile?: string;
  /** Trust every workspace for this call. */
  trust?: boolean;
  /** Bounds the whole call. */
  deadlineMs?: number;
  /** Plan only: start nothing, and change no state. */
  dryRun?: boolean;
  signal?: Signal;
  /** Used in place of what would be loaded. */
  config?: Config;
  /** Used in place of the user's state folder. */
  store?: Store;
  /** Told when a blocking hook starts, and again with its outcome. */
  onProgress?: (hook: Hook, outcome?: Outcome) => void;
}

/** The response, and what a view or a test may want to know of how it came about. */
export interface Fired {
  response: Response;
  outcomes: Outcome[];
  /** Absent if it could not be loaded. */
  config?: Config;
  /** Absent if it could not be read. */
  input?: InputPayload;
}

/** What the steps of one call share. */
export interface Scene extends Pick<Call, "env" | "deadlineMs" | "signal" | "onProgress"> {
  runId: string;
  event: EventSpec;
  abilities: Abilities;
  store: Store;
  session: Session;
  now: () => number;
  /** On the monotonic clock. */
  startedAt: number;
  /** This is the supervisor: no agent is waiting. */
  background: boolean;
}
