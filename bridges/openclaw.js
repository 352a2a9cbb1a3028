import { connect, paragraphs, safely } from "./client.js";

/** OpenClaw's most. It blocks a tool or a run whose handler overruns, so hookrun's deadline lies below. */
const TIMEOUT_MS = 600_000;
const MAX_SESSIONS = 1000;

export default {
  id: "hookrun",
  name: "hookrun",
  description: "Runs your hookrun hooks.",
  register(api) {
    const { fire, wants, customEvents } = connect();
    // OpenClaw may register a plugin several times in one process, and use each copy for some of the events.
    const sessions = (globalThis[Symbol.for("hookrun.sessions")] ??= new Map());
    const tell = (text) => api.logger.warn(text);

    function sessionOf(event, ctx) {
      const id = ctx.sessionId ?? event.sessionId ?? ctx.sessionKey ?? ctx.requesterSessionKey;
      const session = sessions.get(id) ?? { id };
      // Tool events name no folder.
      session.cwd = ctx.workspaceDir ?? session.cwd;
      sessions.delete(id);
      sessions.set(id, session);
      if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value);
      return session;
    }

    function on(name, handler) {
      const guarded = safely((event, ctx = {}) => {
        const session = sessionOf(event, ctx);
        const bridge = { cwd: session.cwd ?? api.config?.agents?.defaults?.workspace ?? process.cwd() };
        const brief = { ...event, messages: undefined, historyMessages: undefined };
        const ask = (hook = name, sent = brief) => fire(hook, { hook, event: sent, ctx, bridge }, tell);
        return handler({ event, ctx, session, ask });
      });
      api.on(name, guarded, { timeoutMs: TIMEOUT_MS });
    }

    /** OpenClaw's own session_start is not awaited and names no folder, so the first prompt stands in for it. */
    const start = (session, ask) => (session.start ??= ask("session_start", { resumedFrom: session.resumedFrom }));

    on("session_start", ({ event, session }) => void (session.resumedFrom = event.resumedFrom));

    on("before_model_resolve", async ({ session, ask }) => {
      await start(session, ask);
      session.call = wants("before_model_resolve") ? await ask() : undefined;
      const [first, ...rest] = session.call?.overrides.model?.split("/") ?? [];
      if (first === undefined) return;
      return rest.length > 0 ? { providerOverride: first, modelOverride: rest.join("/") } : { modelOverride: first };
    });

    on("before_prompt_build", async ({ session, ask }) => {
      const verdicts = [await start(session, ask), await ask(), session.call].filter(Boolean);
      const overrides = verdicts.map((verdict) => verdict.overrides);
      const appendContext = paragraphs(...verdicts.map(({ context }) => context));
      session.denial = verdicts.find(({ decision }) => decision === "deny");
      if (!session.denial) verdicts[0].context = undefined;
      return {
        appendContext: appendContext || undefined,
        systemPrompt: overrides.findLast(({ system_prompt }) => system_prompt !== undefined)?.system_prompt,
        appendSystemContext: paragraphs(...overrides.map((each) => each.system_prompt_append)) || undefined,
        toolsAllow: session.call?.overrides.tools?.map((tool) => (tool === "Bash" ? "exec" : tool.toLowerCase())),
      };
    });

    on("before_agent_run", ({ session: { denial } }) =>
      denial ? { outcome: "block", reason: denial.reason, message: denial.reason } : { outcome: "pass" },
    );

    on("before_tool_call", async ({ event, ask }) => {
      const { decision, reason, overrides } = await ask();
      if (decision === "deny") return { block: true, blockReason: reason };
      const question = { title: `Allow ${event.toolName}?`, description: reason };
      return { params: overrides.tool_input, requireApproval: decision === "ask" ? question : undefined };
    });

    on("before_agent_finalize", async ({ ask }) => {
      const { decision, reason } = await ask();
      if (decision === "deny") return { action: "revise", reason };
    });

    on("session_end", async ({ session, ask }) => {
      sessions.delete(session.id);
      await ask();
    });

    for (const name of [
      "after_tool_call",
      "subagent_spawned",
      "subagent_ended",
      "before_compaction",
      "after_compaction",
    ])
      on(name, async ({ ask }) => void (await ask()));
    for (const name of ["llm_output", ...customEvents])
      on(name, async ({ ask }) => void (wants(name) && (await ask())));
  },
};
