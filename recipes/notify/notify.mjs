// Tells the user that the agent is waiting. NOTIFY_COMMAND, a shell command that gets the title as $1 and the text as
// $2, replaces the desktop's own notifier.
import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { json } from "node:stream/consumers";

const { event, host, message, notification_type: type, context } = await json(process.stdin);
const { NOTIFY_COMMAND, TMUX } = process.env;

const title = `${host} in ${basename(context.environment.project_dir)}`;
const fallback = event === "stop" ? "Finished, and waiting for you" : "Waiting for you";
const text = String(message ?? fallback)
  .replace(/\p{Cc}/gu, " ")
  .slice(0, 200);

/** Text from the payload is always an argument, never code. */
function notifiers() {
  if (NOTIFY_COMMAND) return [["sh", "-c", NOTIFY_COMMAND, "notify", title, text]];
  const script = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
  const desktop =
    process.platform === "darwin"
      ? ["osascript", ...script.flatMap((line) => ["-e", line]), "--", title, text]
      : ["notify-send", "--app-name=hookrun", "--", title, text];
  // tmux expands # and %, and ends a command at a final semicolon.
  const line = `${title}: ${text} `.replace(/[#%]/g, "$&$&");
  return TMUX ? [desktop, ["tmux", "display-message", "--", line]] : [desktop];
}

const isWaiting = !/^(auth|shell_|agent_completed)/.test(type ?? "");
const succeeds = ([program, ...args]) => spawnSync(program, args, { stdio: "ignore" }).status === 0;
if (isWaiting && !notifiers().some(succeeds)) {
  console.error("No notifier worked. Install notify-send, or set NOTIFY_COMMAND.");
  process.exitCode = 1;
}
