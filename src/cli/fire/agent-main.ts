import { agentNamed, findAgent, loadAdapter, meantAgent, type AgentName } from "../../agents/registry.js";
import { wireFor } from "../../agents/wires.js";
import { reportOf } from "../../protocol/errors.js";
import { eventNamed } from "../../protocol/events.js";
import type { ErrorReport } from "../../protocol/response.js";
import { escapeText } from "../terminal/text.js";
import { fireAgent } from "./agent.js";
import { finish } from "./finish.js";
import { callOf, isShaped, type FireOptions } from "./options.js";
import { respond } from "./plain.js";
import { readPayload } from "./stdin.js";

/** `fire --agent`: the agent's payload in, and out only what that agent takes. */
export async function fireForAgent(name: string, options: FireOptions, slip?: ErrorReport): Promise<void> {
  const agent = agentNamed(options.agent ?? "");
  const base = callOf(options);
  // An agent that names no project folder starts its hooks there. A variable could be left from an outer session.
  const call = { ...base, projectDir: base.cwd, entry: options.entry, slip };
  const { payload } = isShaped(options)
    ? await (await import("./attended/payload.js")).shapePayload(eventNamed(name), call, options)
    : { payload: await readPayload(eventNamed(name), call) };
  // Only on request: an agent may lend its own terminal to stderr.
  const watch = options.verbose && !options.dryRun ? (await import("./attended/watch.js")).watch(false) : undefined;
  const { reply, ...fired } = await fireAgent(agent, name, payload, { ...call, onProgress: watch?.onProgress });
  if (options.dryRun) respond({ ...fired.response, dry_run: true }, options);
  else if (watch) watch.finish(fired, reply);
  else finish(reply);
}

/**
 * Ends a call that went wrong in a way that its agent takes: it carries on, and the user is told. After a slip on the
 * command line the hooks still run. Returns if the command was not written for an agent.
 */
export async function leaveByAgent(words: readonly string[], options: FireOptions, error: unknown): Promise<void> {
  const agent = words.includes("--dry-run") ? undefined : likelyAgent(words, options.agent);
  if (!agent) return;
  const name = words.find((word, at) => !word.startsWith("-") && !words[at - 1]?.startsWith("-")) ?? "";
  const report = reportOf(error);
  if (report.code === "usage") await fireForAgent(name, { ...options, agent }, report).catch(() => {});
  const adapter = await loadAdapter(agent);
  const [native, { event = native }] = wireFor(adapter, name);
  const notice = `hookrun: ${escapeText(report.message)}`;
  finish({ stderr: `${notice}\n`, ...adapter.encode({ overrides: {}, notice }, { native, event, raw: {} }) });
}

/** The slip may be in the agent's name, or in `--agent` itself. */
function likelyAgent(words: readonly string[], given: string | undefined): AgentName | undefined {
  const values = [...words.join(" ").matchAll(/(?:^| )-(?!-(?:config|payload|set)\b)[\w-]*[= ](\S+)/g)];
  if (given === undefined) return values.map(([, value = ""]) => findAgent(value)).find(Boolean);
  // Exit 1 shows stderr in the other agents, but makes Copilot refuse every tool.
  return findAgent(given) ?? meantAgent(given) ?? (process.env.COPILOT_CLI ? "copilot" : undefined);
}
