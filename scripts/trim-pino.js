const NOTHING = "(class {})";

/**
 * By file of pino's, what it requires for features that the log never uses, and what takes the place of each: transports,
 * file destinations, redaction, message formats, serialisers for errors and cycles. They would cost every call 3 ms.
 */
const STAND_INS = {
  "pino.js": {
    "node:os": "{ hostname() {} }",
    "pino-std-serializers": "{}",
    "safe-stable-stringify": "{ configure() {} }",
    "./lib/caller": "() => {}",
    "./lib/redaction": NOTHING,
    "./lib/transport": NOTHING,
    "./lib/multistream": NOTHING,
  },
  "lib/proto.js": { "./redaction": NOTHING },
  "lib/tools.js": {
    "node:diagnostics_channel": "{ tracingChannel: () => ({ hasSubscribers: false }) }",
    "quick-format-unescaped": "(message) => message",
    "pino-std-serializers": "{}",
    "sonic-boom": NOTHING,
    "on-exit-leak-free": NOTHING,
    worker_threads: NOTHING,
    "./transport": NOTHING,
  },
};

/** A bundler plugin that leaves those parts of pino out. It fails the build if an update of pino has moved one. */
export function trimPino() {
  return {
    name: "trim-pino",
    transform(code, path) {
      const standIns = STAND_INS[path.replaceAll("\\", "/").split("/node_modules/pino/")[1]];
      if (!standIns) return undefined;
      return Object.entries(standIns).reduce((text, [id, standIn]) => {
        const call = `require('${id}')`;
        if (!text.includes(call)) this.error(`${path} no longer has ${call}: update scripts/trim-pino.js`);
        return text.replace(call, standIn);
      }, code);
    },
  };
}
