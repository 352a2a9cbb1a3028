const HELPERS = "rolldown-runtime.cjs";

/** @param {string} character */
const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * A bundler plugin that gives each chunk the form that bin/hookrun.cjs runs: the build id, then one function.
 * It is ASCII, because a single other character would double the memory that the whole source takes.
 * @param {string} buildId
 * @returns {import("rolldown").Plugin}
 */
export function wrapChunks(buildId) {
  return {
    name: "wrap-chunks",
    generateBundle(_, bundle) {
      // The bundler's few helpers go into each chunk that uses them, which spares every call a file.
      const runtime = bundle[HELPERS];
      if (runtime?.type !== "chunk") this.error(`The bundler no longer makes ${HELPERS}.`);
      const helpers = `((exports) => {${runtime.code}\nreturn exports})({})`;
      delete bundle[HELPERS];
      for (const chunk of Object.values(bundle).filter((file) => file.type === "chunk")) {
        const code = chunk.code.replace(`require("./${HELPERS}")`, () => helpers).replace(/[\u0080-\uffff]/g, escape);
        chunk.code = `//${buildId}\n(function (exports, require, module, __filename, __dirname) {${code}\n})`;
      }
    },
  };
}
