import type { Answer, Overrides } from "../generated/answer.js";
import type { HookOptions } from "../generated/config.js";
import type { Payload } from "./payload.js";

/**
 * The default export of a JavaScript plugin. It is called again before each run of one of its handlers, and must
 * register the same handlers each time.
 */
export type Plugin<Config = Record<string, unknown>> = (api: PluginApi<Config>) => void | Promise<void>;

export interface PluginApi<Config = Record<string, unknown>> {
  /** The plugin's name under `plugins.entries`. */
  readonly name: string;
  /** The `config` of its entry. */
  readonly config: Config;
  /** Adds a hook on an event, by any of its names. */
  on(event: string, handler: PluginHandler, options?: HandlerOptions): void;
  /** Adds a hook on `user-prompt-submit` that runs together with the providers next to it. */
  registerContextProvider(provider: ContextProvider): void;
}

/** `signal` fires when the hook's time is up. Its process is killed shortly after. */
export type PluginHandler = (
  payload: Payload,
  call: { signal: AbortSignal },
) => HandlerResult | void | Promise<HandlerResult | void>;

/** An answer; text, which is context; or nothing. */
export type HandlerResult =
  (Answer & Overrides & { inject?: string; additionalContext?: string }) | string | null | undefined;

export interface HandlerOptions extends HookOptions {
  /** Names the hook `PLUGIN/ID`. Without it, the hook has the plugin's name. */
  id?: string;
}

export interface ContextProvider extends HandlerOptions {
  provide: PluginHandler;
}
