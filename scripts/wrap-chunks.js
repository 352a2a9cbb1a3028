const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * A bundler plugin that gives each chunk the form that bin/hookrun.cjs runs: the build id, then one function.
 * It is ASCII, because a single other character would double the memory that the whole source takes.
 */
export function wrapChunks(buildId) {
  return {
    name: "wrap-chunks",
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle).filter(({ type }) => type === "chunk")) {
        const code = chunk.code.replace(/[\u0080-\uffff]/g, escape);
        chunk.code = `//${buildId}\n(function (exports, require, module, __filename, __dirname) {${code}\n})`;
      }
    },
  };
}
