import type { Env } from "../base/env.js";
import { eventIn } from "../protocol/events.js";
import { errorLine, type Reply } from "../protocol/reply.js";
import type { ErrorReport } from "../protocol/response.js";
import { findAgentEvent } from "./events.js";
import { findAgent, loadAdapter, meantAgent, type AgentName } from "./registry.js";

/**
 * The agent that a faulty command line was written for, and its event. The typo may be in the agent's name, or in
 * `--agent` itself. Undefined if the line was not written for an agent.
 */
export function intendedAgentOf(
  argv: readonly string[],
  agentFlag: string | undefined,
  env: Env,
): { agent: AgentName; event: string } | undefined {
  const flagValues = [...argv.join(" ").matchAll(/(?:^| )-(?!-(?:config|payload|set)\b)[\w-]*[= ](\S+)/g)];
  const agent =
    agentFlag === undefined
      ? flagValues.map(([, value = ""]) => findAgent(value)).find(Boolean)
      : // Exit 1 shows stderr in the other agents, but makes Copilot refuse every tool.
        (findAgent(agentFlag) ?? meantAgent(agentFlag) ?? (env.COPILOT_CLI ? "copilot" : undefined));
  return agent && { agent, event: eventIn(argv) };
}

/** A reply on which the agent carries on, and shows the error to its user. */
export async function agentErrorReply(agent: AgentName, eventName: string, error: ErrorReport): Promise<Reply> {
  const adapter = await loadAdapter(agent);
  const [native, { event = native }] = findAgentEvent(adapter, eventName);
  const stderr = errorLine(error);
  return { stderr, ...adapter.encode({ overrides: {}, notice: stderr.slice(0, -1) }, { native, event, raw: {} }) };
}
