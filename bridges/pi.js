import { connect, isListed, paragraphs, replaceFields, safely, systemPromptOf } from "./client.js";

export default function (pi) {
  const { fire, wants, customEvents } = connect();
  const on = (name, handler) => pi.on(name, safely(handler));
  const note = (content) => ({ customType: "hookrun", content, display: false });
  /** The verdicts in force: for the session, for the prompt, and for the model call in flight. */
  let [session, turn, call] = [];
  let prompt, lastAnswer, ownModel, halted;

  // A headless pi drops notifications.
  const tell = (ctx, text) => (ctx.hasUI ? ctx.ui.notify(text, "warning") : console.error(text));

  async function ask(event, ctx, facts) {
    const bridge = {
      cwd: ctx.cwd,
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile(),
      model: ctx.model?.id,
      ...facts,
    };
    const verdict = await fire(event.type, { ...event, bridge }, (text) => tell(ctx, text));
    halted ||= verdict.halt;
    return verdict;
  }

  on("session_start", async (event, ctx) => {
    session = await ask(event, ctx, { system_prompt: ctx.getSystemPrompt() });
    if (session.context) pi.sendMessage(note(session.context));
  });

  on("input", async ({ images, ...event }, ctx) => {
    const verdict = await ask(event, ctx, { system_prompt: systemPromptOf(ctx.getSystemPrompt(), session?.overrides) });
    if (verdict.decision === "deny") {
      tell(ctx, verdict.reason);
      return { action: "handled" };
    }
    [turn, prompt, halted] = [verdict, verdict.overrides.prompt ?? event.text, false];
    // A prompt that is typed while the agent works has no before_agent_start.
    if (event.streamingBehavior && verdict.context) {
      pi.sendMessage(note(verdict.context), { deliverAs: event.streamingBehavior });
      verdict.context = undefined;
    }
    return prompt === event.text ? undefined : { action: "transform", text: prompt, images };
  });

  on("before_agent_start", (event) => {
    const message = turn?.context ? note(turn.context) : undefined;
    if (turn) turn.context = undefined;
    // A prompt that is forced here would overrule those of single model calls.
    const changed = systemPromptOf(event.systemPrompt, session?.overrides, turn?.overrides);
    return { message, systemPrompt: changed === event.systemPrompt || wants("turn_start") ? undefined : changed };
  });

  on("turn_start", async (event, ctx) => {
    call = undefined;
    if (!wants("turn_start")) return;
    const system_prompt = systemPromptOf(ctx.getSystemPrompt(), session?.overrides, turn?.overrides);
    call = await ask(event, ctx, { prompt, system_prompt, tools: pi.getActiveTools() });
    if (call.decision === "deny") {
      tell(ctx, call.reason);
      return ctx.abort();
    }
    const name = call.overrides.model;
    if (name === undefined || name === ctx.model?.id) return;
    const [before, slash] = [ctx.model, name.indexOf("/")];
    const model =
      ctx.modelRegistry.find(before?.provider, name) ??
      ctx.modelRegistry.find(name.slice(0, slash), name.slice(slash + 1));
    if (model && (await pi.setModel(model))) ownModel ??= before;
    else tell(ctx, `hookrun: a hook chose the model "${name}", which pi does not have or has no key for.`);
  });

  on("context_with_system", ({ messages }, ctx) => {
    if (!call) return;
    const { overrides, context } = call;
    const original = ctx.getSystemPrompt();
    const system = systemPromptOf(original, session?.overrides, turn?.overrides, overrides);
    const lastPrompt = messages.findLastIndex(({ role }) => role === "user");
    const changed = messages.map((message, at) => {
      if (at === lastPrompt && overrides.prompt !== undefined) {
        const images = Array.isArray(message.content) ? message.content.filter(({ type }) => type !== "text") : [];
        return { ...message, content: [{ type: "text", text: overrides.prompt }, ...images] };
      }
      if (message.role !== "system") return message;
      const toolsAdded = message.toolsAdded?.filter(({ name }) => !overrides.tools || isListed(overrides.tools, name));
      const text = system === original ? {} : { content: at === 0 ? system : "", sections: undefined };
      return { ...message, ...text, toolsAdded };
    });
    return { messages: context ? [...changed, { role: "user", content: context, timestamp: Date.now() }] : changed };
  });

  on("message_end", async (event, ctx) => {
    if (event.message.role !== "assistant") return;
    lastAnswer = paragraphs(...event.message.content.map(({ text }) => text));
    // An override holds for one call, and pi would keep the model for the session.
    if (ownModel) await pi.setModel(ownModel);
    ownModel = undefined;
    if (wants("message_end")) await ask(event, ctx);
  });

  on("tool_call", async (event, ctx) => {
    if (call?.overrides.tools && !isListed(call.overrides.tools, event.toolName))
      return { block: true, reason: `The tool ${event.toolName} is not available for this step.` };
    const { decision, reason, halt, context, overrides } = await ask(event, ctx);
    if (context && !halt) pi.sendMessage(note(context), { deliverAs: "steer" });
    if (halt) tell(ctx, reason);
    const question = paragraphs(reason, JSON.stringify(overrides.tool_input ?? event.input));
    const confirmed = safely(() => ctx.ui.confirm(`Allow ${event.toolName}?`, question));
    if (decision === "deny" || (decision === "ask" && !(await confirmed())))
      return { block: true, reason, terminate: halt };
    if (overrides.tool_input) replaceFields(event.input, overrides.tool_input);
  });

  on("tool_result", async (event, ctx) => {
    const { reason, halt, context, overrides } = await ask(event, ctx);
    if (halt) {
      tell(ctx, reason);
      ctx.abort();
    }
    const replaced = overrides.tool_response !== undefined;
    const added = paragraphs(overrides.tool_response, reason, context);
    if (!replaced && !added) return;
    return { content: [...(replaced ? [] : event.content), { type: "text", text: added }] };
  });

  on("agent_before_settle", async ({ type, outcome, entries }, ctx) => {
    if (halted) return;
    const { decision, reason } = await ask({ type, outcome }, ctx, { last_assistant_message: lastAnswer });
    if (decision === "deny")
      return { continue: true, entries: [...entries, { type: "custom_message", ...note(reason) }] };
  });

  on("session_before_compact", async ({ type, reason, customInstructions }, ctx) => {
    const verdict = await ask({ type, reason }, ctx, { custom_instructions: customInstructions });
    if (verdict.decision !== "deny") return;
    tell(ctx, verdict.reason);
    return { cancel: true };
  });

  on("session_compact", async ({ type, reason }, ctx) => void (await ask({ type, reason }, ctx)));
  on("session_shutdown", async (event, ctx) => void (await ask(event, ctx, { reason: event.reason })));
  for (const name of customEvents) on(name, async (event, ctx) => void (wants(name) && (await ask(event, ctx))));
}
