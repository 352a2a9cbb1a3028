import { connect, isListed, paragraphs, replaceFields, safely, systemPromptOf } from "./client.js";

/** By project. A prompt sent while a headless run ends starts the plugin again, and both copies get the bus events. */
const plugins = new Map();

// opencode silently ignores a plugin file that exports anything but functions.
export const Hookrun = async ({ client, directory }) =>
  plugins.get(directory) ?? plugins.set(directory, createPlugin(client, directory)).get(directory);

function createPlugin(client, directory) {
  const { fire, wants, customEvents } = connect();
  const sessions = new Map();
  /** opencode does not wait for handlers of its bus, so `dispose` does. */
  const pending = new Set();
  const refused = new Set();
  const recentEvents = [];
  let servers = [];

  const sessionOf = (id) => sessions.get(id) ?? sessions.set(id, { id }).get(id);
  const rootOf = (session) => (session.parent ? rootOf(sessionOf(session.parent)) : session);

  async function tell(message) {
    // Text on stderr would tear the TUI, and a headless run shows no toast.
    if (process.argv.includes("run") || !process.stdout.isTTY) console.error(message);
    await client.tui.showToast({ body: { message, variant: "warning" } });
  }

  function ask(name, session, payload, facts) {
    const inSubagent = session.parent && { agent_id: session.id, agent_type: session.agent };
    const bridge = { cwd: directory, session_id: rootOf(session).id, mcp_servers: servers, ...inSubagent, ...facts };
    return fire(name, { ...payload, bridge }, tell);
  }

  /** A handler that refuses by returning a verdict. That is the only exception that opencode sees. */
  const gate = (handler) => async (input, output) => {
    const verdict = await safely(handler)(input, output, sessionOf(input.sessionID));
    if (verdict?.decision !== "deny") return;
    refused.add(input.callID);
    throw new Error(verdict.reason);
  };

  async function halt(session, { reason }) {
    session.halted = true;
    await safely(tell)(reason);
    await safely(() => client.session.abort({ path: { id: session.id } }))();
  }

  async function onPrompt(input, output, session) {
    session.message = output.message;
    const isUsers = !session.retrying && !session.parent;
    Object.assign(session, { retrying: false, failed: false });
    if (!isUsers) return chooseModel(session);
    session.start ??= await ask("session.created", session, {}, { source: session.isNew ? "startup" : "resume" });
    const verdict = await ask("chat.message", session, { input, output });
    // opencode shows a generic error in place of the reason.
    if (verdict.decision === "deny") return (await safely(tell)(verdict.reason), verdict);
    const typed = output.parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
    const { prompt } = verdict.overrides;
    if (prompt !== undefined) typed.forEach((part, at) => (part.text = at === 0 ? prompt : ""));
    Object.assign(session, { turn: verdict, halted: false, prompt: paragraphs(...typed.map(({ text }) => text)) });
    const text = paragraphs(session.start.context, verdict.context);
    session.start.context = undefined;
    const { id: messageID, sessionID } = output.message;
    const id = `${output.parts.at(-1)?.id ?? `prt_${messageID}`}h`;
    if (text) output.parts.push({ id, sessionID, messageID, type: "text", text, synthetic: true });
    return chooseModel(session);
  }

  async function chooseModel(session) {
    if (!wants("chat.model")) return;
    const { message, prompt } = session;
    const verdict = await ask("chat.model", session, {}, { prompt, model: message.model.modelID });
    const { model, tools } = verdict.overrides;
    if (verdict.decision === "deny") return (await safely(tell)(verdict.reason), verdict);
    if (model !== undefined) {
      const [providerID, ...rest] = model.split("/");
      const { data } = await client.config.providers();
      const isProvider = rest.length > 0 && data.providers.some(({ id }) => id === providerID);
      message.model = isProvider ? { providerID, modelID: rest.join("/") } : { ...message.model, modelID: model };
    }
    if (!tools) return;
    const { data: ids } = await client.tool.ids();
    const unlisted = ids.filter((id) => id !== "invalid" && !isListed(tools, id));
    message.tools = { ...message.tools, ...Object.fromEntries(unlisted.map((id) => [id, false])) };
  }

  async function onModelCall(input, output, session) {
    // The request for the session's title comes this way too, with nothing else to mark it.
    if (output.system[0]?.startsWith("You are a title generator")) return;
    session.working = true;
    const original = output.system.join("\n");
    const standing = [session.start?.overrides, session.turn?.overrides];
    const name = "experimental.chat.system.transform";
    const shown = { input, output: { system: [systemPromptOf(original, ...standing)] } };
    const verdict = wants(name) ? await ask(name, session, shown, { prompt: session.prompt }) : { overrides: {} };
    const { model, tools } = verdict.overrides;
    session.tools = tools;
    if (model !== undefined && ![input.model.id, `${input.model.providerID}/${input.model.id}`].includes(model))
      await tell(`hookrun: a hook chose the model "${model}", but opencode keeps one model for a whole turn.`);
    const system = paragraphs(systemPromptOf(original, ...standing, verdict.overrides), verdict.context);
    if (system !== original) output.system.splice(0, Infinity, system);
    return verdict;
  }

  async function beforeTool(input, output, session) {
    if (session.tools && !isListed(session.tools, input.tool))
      return { decision: "deny", reason: `The tool ${input.tool} is not available for this step.` };
    const verdict = await ask("tool.execute.before", session, { input, output });
    if (verdict.halt) await halt(session, verdict);
    if (verdict.overrides.tool_input) replaceFields(output.args, verdict.overrides.tool_input);
    return verdict;
  }

  async function afterTool(input, output, session) {
    const verdict = await ask("tool.execute.after", session, { input, output });
    const { tool_response } = verdict.overrides;
    const text = paragraphs(tool_response, verdict.reason, verdict.context);
    if (verdict.halt) await halt(session, verdict);
    if (tool_response === undefined && !text) return;
    if (!Array.isArray(output.content)) output.output = paragraphs(tool_response === undefined && output.output, text);
    else output.content.splice(tool_response === undefined ? Infinity : 0, Infinity, { type: "text", text });
  }

  async function onIdle(event, session) {
    const isOver = session.working && !session.halted && !session.failed;
    session.working = false;
    if (!isOver) return;
    const { decision, reason } = await ask(event.type, session, { event }, { last_assistant_message: session.answer });
    if (decision !== "deny") return;
    const { agent, model } = session.message ?? {};
    session.retrying = true;
    await client.session.prompt({
      path: { id: session.id },
      body: { agent, model, parts: [{ type: "text", text: reason }] },
    });
  }

  async function onBus(event) {
    const { type, properties } = event;
    const session = sessionOf(properties?.sessionID ?? [...sessions.keys()].at(-1));
    if (type === "session.error") session.failed = true;
    if (type === "session.idle") return onIdle(event, session);
    if (type === "session.created") {
      Object.assign(session, { isNew: true, parent: properties.info.parentID, agent: properties.info.agent });
      if (session.parent) await ask(type, session, { event });
    } else if (type === "permission.asked") {
      const { decision } = await ask(type, session, { event });
      const response = { allow: "once", deny: "reject" }[decision];
      const path = { id: session.id, permissionID: properties.id };
      if (response) await client.postSessionIdPermissionsPermissionId({ path, body: { response } });
    } else if (type === "message.part.updated") {
      const { state, callID } = properties.part;
      if (state?.status === "error" && !refused.delete(callID)) await ask(type, session, { event });
    } else if (type === "session.compacted" || (customEvents.includes(type) && wants(type))) {
      await ask(type, session, { event });
    }
  }

  return {
    config: safely((config) => void (servers = Object.keys(config.mcp ?? {}))),
    "chat.message": gate(onPrompt),
    "experimental.chat.system.transform": gate(onModelCall),
    "tool.execute.before": gate(beforeTool),
    "tool.execute.after": gate(afterTool),
    "experimental.text.complete": gate(async (input, output, session) => {
      session.answer = output.text;
      if (wants("experimental.text.complete")) await ask("experimental.text.complete", session, { input, output });
    }),
    "experimental.session.compacting": gate(
      async (input, _, session) => void (await ask("experimental.session.compacting", session, { input })),
    ),
    async event({ event }) {
      if (event.id !== undefined && recentEvents.includes(event.id)) return;
      if (recentEvents.push(event.id) > 100) recentEvents.shift();
      const handled = safely(onBus)(event).finally(() => pending.delete(handled));
      pending.add(handled);
    },
    dispose: safely(async () => {
      while (pending.size > 0) await Promise.all(pending);
      const started = [...sessions.values()].filter(({ start }) => start);
      await Promise.all(started.map((session) => ask("dispose", session, {}, { reason: "other" })));
      sessions.clear();
    }),
  };
}
