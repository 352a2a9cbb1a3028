import { loadAdapters } from "../../../agents/registry.js";
import type { Config } from "../../../config/load.js";
import { whyNoResidentMode } from "../../../resident/requirements.js";
import { findServers } from "../../../resident/servers.js";
import { STARTS } from "../../../resident/start.js";
import { installOf, scopesAt } from "../../installs.js";
import { userStore } from "../../location.js";
import { describeServer } from "../serve/manage.js";
import type { Finding } from "./finding.js";

const subject = "resident";
const SLOWER = "so every call takes the slower one-shot path. Hooks still run.";

export async function checkResident(config: Config): Promise<Finding[]> {
  const store = userStore(true);
  const servers = await findServers(store);
  if (servers.length > 0) {
    return servers.map((server) => ({
      subject,
      message: describeServer(server),
      ...(server.status ? { level: "ok" } : { level: "warning", fix: "Run `hookrun serve stop`." }),
    }));
  }
  const installs = (await loadAdapters()).flatMap((adapter) =>
    scopesAt(config).map((scope) => installOf(adapter, scope, config)),
  );
  if (!installs.some(({ resident }) => resident)) return [];
  const problem = store.list(STARTS).find(({ data }) => data.problem)?.data.problem;
  const obstacle = whyNoResidentMode() ?? (problem && `The server did not start: ${problem}`);
  return obstacle
    ? [{ level: "warning", subject, message: `${obstacle}, ${SLOWER}` }]
    : [{ level: "ok", subject, message: "No server is running. The next call starts one." }];
}
