import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { until } from "./sandbox.js";

/** A real terminal: a tmux server on a socket in the sandbox, which runs one program. */
export function terminal(box, program, { columns = 100, env = {}, name = "tmux" } = {}) {
  const socket = join(box.base, `${name}.sock`);
  const options = { cwd: box.project, env: { ...box.env, SHELL: "/bin/sh", ...env }, encoding: "utf8" };
  const tmux = (...args) => execFileSync("tmux", ["-u", "-S", socket, "-f", "/dev/null", ...args], options);
  tmux("new-session", "-d", "-x", String(columns), "-y", "200", `${program}; echo "[exit $?]"; read line`);
  onTestFinished(() => void tmux("kill-server"));
  const screen = (...flags) => tmux("capture-pane", "-p", ...flags).trimEnd();
  /** The screen, once it shows this. */
  const shows = async (text) => (await until(() => screen("-J").includes(text)), screen());
  return { socket, tmux, screen, shows, ended: () => shows("[exit "), type: (...keys) => tmux("send-keys", ...keys) };
}
