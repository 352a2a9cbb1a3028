// Keeps the tmux session's option @subagents at "reviewer:active tester:waiting", and puts it in the status line.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";

const { event, session_id, id, agent_id, name, agent, agent_type, status } = await json(process.stdin);
const { TMUX, TMUX_PANE } = process.env;
if (!TMUX || !TMUX_PANE) process.exit(0);

// tmux reads formats, in which #(...) runs a command, so nothing from the payload gets there but plain words.
const word = (text) =>
  String(text)
    .replace(/[^\p{L}\p{N}_.-]+/gu, "_")
    .slice(0, 24);
const key = (text) => createHash("sha256").update(String(text)).digest("hex").slice(0, 8);
const tmux = (...commands) => {
  const args = commands.flatMap(([command, ...rest]) => [";", command, "-t", TMUX_PANE, ...rest]).slice(1);
  execFileSync("tmux", ["-u", ...args]);
};

const entry = key(session_id) + (event === "session-end" ? "" : key(id ?? agent_id));
const isOver = ["subagent-stop", "session-end"].includes(event) || ["done", "failed", "cancelled"].includes(status);
const shown = isOver ? "" : ` ${entry}=${word(name ?? agent ?? agent_type ?? "agent")}:${word(status ?? "running")}`;

const isPlaced = "#{m:*@subagents*,#{status-left}#{status-right}#{status-format[0]}}";
const place = [
  'set-option -F status-right "##{@subagents} #{status-right}"',
  'set-option -F status-right-length "#{e|+:#{status-right-length},80}"',
].join(" ; ");

// tmux makes each edit itself, in one step, so that subagents that report at once lose nothing.
tmux(
  ["set-option", "-F", "@subagent_list", `#{s/ ${entry}[^ ]*//:@subagent_list}${shown}`],
  ["set-option", "-F", "@subagents", "#{s/[^ =]+=//:@subagent_list}"],
  ...(isOver ? [] : [["if-shell", "-F", isPlaced, "", place]]),
);
