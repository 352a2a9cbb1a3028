// ESLint rules for the shape of src/. Type imports and `import()` count like any other import.
import { existsSync, readFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const SOURCE = fileURLToPath(new URL("../../src", import.meta.url));

/** @param {string} file */
const nameOf = (file) => relative(SOURCE, file).replaceAll(sep, "/");

/**
 * The source files that a file imports, each with the offset at which it is named.
 * @param {string} file
 * @param {string} text
 */
const importsOf = (file, text = readFileSync(file, "utf8")) =>
  ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName, pos }) => ({ target: resolve(dirname(file), fileName.replace(/\.js$/, ".ts")), offset: pos }))
    .filter(({ target }) => existsSync(target));

/**
 * A rule that asks of each import what is wrong with it.
 * @template Options
 * @param {(importer: string, target: string, options: Options) => string | undefined} problemOf
 * @returns {import("eslint").Rule.RuleModule}
 */
const ruleFor = (problemOf) => ({
  meta: { schema: false },
  create: (context) => ({
    Program() {
      for (const { target, offset } of importsOf(context.filename, context.sourceCode.text)) {
        const message = problemOf(context.filename, target, context.options[0]);
        if (message) context.report({ loc: context.sourceCode.getLocFromIndex(offset), message });
      }
    },
  }),
});

/** @type {Map<string, string[]>} */
const targetsByFile = new Map();

/**
 * A chain of imports that leads from one file to another, if there is one.
 * @param {string} from
 * @param {string} to
 * @param {Set<string>} seen
 * @returns {string[] | undefined}
 */
function chainOfImports(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  const targets = targetsByFile.get(from) ?? importsOf(from).map(({ target }) => target);
  targetsByFile.set(from, targets);
  for (const target of targets) {
    const rest = chainOfImports(target, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

export const importRules = {
  direction: ruleFor((importer, target, /** @type {Record<string, string[]>} */ mayImport) => {
    const [[own = ""], [other = ""]] = [nameOf(importer).split("/"), nameOf(target).split("/")];
    const allowed = mayImport[own];
    if (!allowed) return `${own} is missing from the table of imports in eslint.config.js.`;
    return [own, ...allowed].includes(other) ? undefined : `${own} may import only: ${allowed.join(", ") || "itself"}.`;
  }),

  "one-entry": ruleFor((importer, target, /** @type {string[]} */ folders) => {
    const folder = folders.find((name) => nameOf(target).startsWith(`${name}/`));
    const isAllowed = !folder || nameOf(importer).startsWith(`${folder}/`) || nameOf(target) === `${folder}/index.ts`;
    return isAllowed ? undefined : `Import from ${folder}/index.ts, which is that stage's one entry.`;
  }),

  "no-circle": ruleFor((importer, target) => {
    const chain = chainOfImports(target, importer);
    return chain && `These files import each other in a circle: ${[importer, ...chain].map(nameOf).join(" → ")}.`;
  }),
};
