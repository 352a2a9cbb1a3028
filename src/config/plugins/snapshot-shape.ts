import { either, fields, flag, list, oneOf, text, type Shape } from "../../state/shape.js";
import type { PluginSnapshot } from "./snapshot.js";

/** This has a file of its own, because a call without plugins reads records of trust too. */
export const SNAPSHOT: Shape<PluginSnapshot> = either(
  fields({ root: text, configs: list(fields({ file: text, text })) }),
  fields({
    root: text,
    configs: oneOf(undefined),
    module: text,
    files: list(text),
    outline: list(fields({ event: text, critical: flag })),
  }),
);
