// Appends one line of JSON for each tool call to a file that only the user can read: what was asked for, and then how
// it ended. Commands and paths are kept; the contents of files and results are not. AUDIT_LOG names another file.
import { appendFileSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";

const KEPT_INPUT = ["command", "file_path", "notebook_path", "path", "pattern", "url", "query", "subagent_type"];

const payload = await json(process.stdin);
const { timestamp, sequence, event, host, session_id, agent_id, cwd, tool_name, tool_use_id, tool_input } = payload;
const input = Object.fromEntries(KEPT_INPUT.map((key) => [key, tool_input?.[key]]));
const line = { version: 1, timestamp, sequence, event, host, session_id, agent_id, cwd, tool_name, tool_use_id, input };

const state = process.env.XDG_STATE_HOME || join(homedir(), ".local", "state");
const month = new Date().toISOString().slice(0, 7);
const file = process.env.AUDIT_LOG || join(state, "hookrun-audit", `${month}.jsonl`);
mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
appendFileSync(file, `${JSON.stringify(line)}\n`, { mode: 0o600 });
