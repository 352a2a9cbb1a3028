/**
 * What pino and commander require at load for features that `fire` never uses: transports, their own file
 * destination, redaction, subcommands as executables. Together these cost several milliseconds on every call.
 */
const UNUSED_AT_START = [
  { file: /node_modules.commander.lib.command\.js$/, ids: ["node:child_process"] },
  {
    file: /node_modules.pino.lib.tools\.js$/,
    ids: ["sonic-boom", "on-exit-leak-free", "worker_threads", "./transport"],
  },
  { file: /node_modules.pino.pino\.js$/, ids: ["./lib/transport", "./lib/multistream"] },
];

/** A bundler plugin that defers Node's own modules to their first use, and leaves the others out. */
export function lazyRequires() {
  return {
    name: "lazy-requires",
    transform(code, path) {
      const ids = UNUSED_AT_START.find(({ file }) => file.test(path))?.ids;
      return ids?.reduce((text, id) => {
        const call = `require('${id}')`;
        if (!text.includes(call)) this.error(`${path} no longer has ${call}: update scripts/lazy-requires.js`);
        return text.replace(
          call,
          id.startsWith("node:") ? `new Proxy({}, { get: (_, key) => ${call}[key] })` : "(class {})",
        );
      }, code);
    },
  };
}
