import { spawn, type ChildProcess } from "node:child_process";

const RELAYED: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];
/** How long the witness gets to die of a signal. */
const WITNESS_MS = 50;

/**
 * Passes signals on to a command that shares this process group. One sent to the whole group, as by Ctrl-C, has
 * reached it already, and many programs take a second as "stop at once". Node does not tell to whom a signal was sent,
 * so an idle process in the group bears witness: if it dies too, the signal is not passed on.
 */
export function relaySignals(): { to(pid: number | undefined): void; stop(): void } {
  let target: number | undefined;
  let witness = newWitness();
  const relay = (signal: NodeJS.Signals) => {
    const present = witness;
    setTimeout(() => {
      if (target === undefined) return;
      if (witness.signalCode) witness = newWitness();
      try {
        if (present.signalCode !== signal) process.kill(target, signal);
      } catch {
        // It has just ended.
      }
    }, WITNESS_MS);
  };
  const relayed = process.platform === "win32" ? [] : RELAYED;
  for (const signal of relayed) process.on(signal, relay);
  return {
    to: (pid) => (target = pid),
    stop() {
      target = undefined;
      witness.stdin?.destroy();
      for (const signal of relayed) process.off(signal, relay);
    },
  };
}

/** It ends when its stdin closes, so it cannot outlast this process. SIGQUIT would have it dump core. */
const newWitness = (): ChildProcess =>
  spawn("/bin/sh", ["-c", "ulimit -c 0; read line"], { stdio: ["pipe", "ignore", "ignore"] }).on("error", () => {});
