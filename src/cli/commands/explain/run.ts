import { explainCall } from "../../../engine/explain.js";
import { HookrunError } from "../../../protocol/errors.js";
import { currentLocation } from "../../location.js";
import { printJson } from "../../terminal/style.js";
import { explained } from "./explained-hook.js";
import { explanationView } from "./view.js";

interface ExplainOptions {
  host?: string;
  config?: string;
  trust?: boolean;
  json?: boolean;
}

export async function explain(command: string, { host, config, trust, json }: ExplainOptions): Promise<void> {
  const { effects, response, outcomes } = await explainCall(command, { ...currentLocation({ config }), host, trust });
  const { decision, reason, warnings, error } = response;
  if (error) throw new HookrunError(error.code, error.message);
  const explanation = { effects, hooks: outcomes.map(explained), decision, reason, warnings };
  if (json) printJson(explanation);
  else console.log(explanationView(explanation));
}
