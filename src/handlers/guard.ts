import { resolve } from "node:path";
import { splitExceptions } from "../base/text.js";
import { RULES } from "../guards/index.js";
import { firstBrokenRule } from "../guards/judge.js";
import type { Handler } from "./handler.js";

/** Runs a built-in guard that judges a tool call, inside this process. */
export const runGuard: Handler<"guard"> = async ({ name, skipRules, ask }, { hook, payload, env, judge }) => {
  const rules = RULES.get(name)?.filter(({ id }) => !skipRules.includes(id)) ?? [];
  const { excepted } = splitExceptions(hook.runs ?? []);
  const scene = {
    cwd: resolve(payload.cwd),
    project: resolve(payload.context.environment.project_dir),
    home: resolve(payload.context.user.home),
    env,
  };
  const broken = await judge((reading) => firstBrokenRule(rules, excepted, { ...scene, reading }));
  if (!broken) return {};
  return {
    answer: {
      decision: ask ? "ask" : "deny",
      reason: `${ask ? "Needs approval" : "Refused"}: ${broken.reason}`,
      summary: `Rule ${broken.id}`,
      data: { rule: broken.id },
    },
  };
};
