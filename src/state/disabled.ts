import type { Format } from "./store.js";

/** The ids of the hooks that `hookrun disable` has switched off, by the identity of their layer. */
export const DISABLED: Format<{ ids: string[] }> = { area: "disabled", version: 1, required: ["ids"] };

export const SWITCHED_OFF = "switched off by `hookrun disable`";
