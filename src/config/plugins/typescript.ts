import { existsSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import type { Env } from "../../base/env.js";
import type { FileProblem } from "../problem.js";
import type { Plugin } from "./load.js";

const TYPESCRIPT = /(?<!\.d)\.[cm]?ts$/;
/** Options that load code before the module, which may be a compiler such as tsx. */
const PRELOADS = /(^|\s)(--import|--require|-r|--(experimental-)?loader)\b/;
const STRIPS_TYPES = /(^|\s)--experimental-(strip|transform)-types\b/;

/** Why this Node cannot run a module that is written in TypeScript. `env` is that of the caller. */
export function typeScriptProblemsOf({ name, module }: Plugin, env: Env): FileProblem[] {
  const options = module?.env.NODE_OPTIONS ?? env.NODE_OPTIONS ?? "";
  if (!module || PRELOADS.test(options)) return [];
  const { typescript } = process.features as { typescript?: string | false };
  const stripsTypes = Boolean(typescript) || (typescript === false && STRIPS_TYPES.test(options));
  const isInPackage = (file: string) => realpathSync.native(file).includes(`${sep}node_modules${sep}`);
  const file = module.files.find(
    (each) => TYPESCRIPT.test(each) && existsSync(each) && (!stripsTypes || isInPackage(each)),
  );
  if (file === undefined) return [];
  const why = isInPackage(file)
    ? "no Node runs TypeScript under node_modules. Compile it to JavaScript, or move it out of node_modules."
    : `Node ${process.versions.node} does not run TypeScript. Compile it to JavaScript, or run hookrun on Node 22.18 or later.`;
  // An import is found by its text, so it may stand in a comment that only names a type.
  return file === module.files[0]
    ? [{ file, severity: "error", message: `plugin "${name}" cannot run here: ${why}` }]
    : [{ file, severity: "warning", message: `plugin "${name}" cannot run here if it imports this file: ${why}` }];
}
