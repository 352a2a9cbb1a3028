// Loads an installed bridge behind a stand-in for its host's plugin API: node stand-ins.js AGENT FILE OPTIONS.
// Each message from the parent is an event. The reply says what the bridge returned, threw, changed and called.
import { pathToFileURL } from "node:url";

const [agent, file, optionsJson] = process.argv.slice(2);
const options = JSON.parse(optionsJson);
const bridge = await import(pathToFileURL(file).href);

/** What the bridge has asked of its host since the last reply, each as a name followed by the arguments. */
const calls = [];
function recorded(name, respond = () => {}) {
  return (...args) => {
    calls.push([name, ...args.filter((arg) => arg !== undefined)]);
    return respond(...args);
  };
}
console.error = recorded("stderr");

/** pi 1.10.0 runs the handlers of an event in turn. When it is headless, it declines every question. */
function pi({ hasUI = true, confirms = false }) {
  const models = ["large", "small"].map((id) => ({ provider: "acme", id }));
  const handlers = [];
  const ctx = {
    cwd: process.cwd(),
    hasUI,
    model: models[0],
    ui: { notify: recorded("notify"), confirm: recorded("confirm", async () => hasUI && confirms) },
    sessionManager: { getSessionId: () => "session-1", getSessionFile: () => "/sessions/1.jsonl" },
    modelRegistry: { find: (provider, id) => models.find((model) => model.provider === provider && model.id === id) },
    getSystemPrompt: () => "Be useful.",
    abort: recorded("abort"),
  };
  bridge.default({
    on: (name, handler) => handlers.push({ name, handler }),
    sendMessage: recorded("sendMessage"),
    getActiveTools: () => ["read", "bash"],
    setModel: recorded("setModel", async (model) => Boolean((ctx.model = model))),
  });
  return async (type, event) => {
    let result;
    for (const { name, handler } of handlers)
      if (name === type) result = (await handler({ ...event, type }, ctx)) ?? result;
    return result;
  };
}

/** opencode 1.19.5 calls every export as a plugin. A name that is not one of the plugin's hooks is a bus event. */
async function opencode() {
  const client = {
    tui: { showToast: recorded("showToast") },
    session: { abort: recorded("abort"), prompt: recorded("prompt") },
    config: { providers: async () => ({ data: { providers: [{ id: "acme" }, { id: "other" }] } }) },
    tool: { ids: async () => ({ data: ["invalid", "read", "bash", "task"] }) },
    postSessionIdPermissionsPermissionId: recorded("permission"),
  };
  const [hooks] = await Promise.all(Object.values(bridge).map((start) => start({ client, directory: process.cwd() })));
  return async (name, input, output) => {
    if (!(name in hooks)) return hooks.event({ event: { type: name, ...input } });
    // opencode runs a tool with the arguments that it handed out, even if the plugin has assigned others.
    const args = output?.args;
    await hooks[name](input, output);
    if (args) output.args = args;
  };
}

/** OpenClaw 2026.9.6 registers a plugin synchronously. */
function openclaw() {
  const handlers = new Map();
  bridge.default.register({
    on: (name, handler) => handlers.set(name, handler),
    logger: { warn: recorded("warn") },
    config: {},
  });
  return (name, event, ctx) => handlers.get(name)(event, ctx);
}

const emit = await { pi, opencode, openclaw }[agent](options);
process.on("message", async ({ name, args }) => {
  const before = JSON.stringify(args);
  const reply = {};
  try {
    reply.result = await emit(name, ...args);
  } catch (error) {
    reply.thrown = error.message;
  }
  reply.changed = args.find((arg, at) => JSON.stringify(arg) !== JSON.stringify(JSON.parse(before)[at]));
  if (calls.length > 0) reply.calls = calls.splice(0);
  process.send(reply);
});
process.send("ready");
