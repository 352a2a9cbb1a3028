import { spawn, type ChildProcess } from "node:child_process";

const RELAYED: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];
/** How long to wait for the probe process to die of a signal that was sent to the whole group. */
const PROBE_WAIT_MS = 50;

/**
 * Passes signals on to a command that shares this process group. One sent to the whole group, as by Ctrl-C, has reached
 * it already, and many programs take a second as "stop at once". Node does not tell to whom a signal was sent, so an
 * idle probe process is kept in the group: if the signal kills the probe too, it is not passed on.
 */
export function relaySignals(): { to(pid: number | undefined): void; stop(): void } {
  let target: number | undefined;
  let probe = startProbe();
  const relay = (signal: NodeJS.Signals) => {
    const probeAtSignal = probe;
    setTimeout(() => {
      if (target === undefined) return;
      if (probe.signalCode) probe = startProbe();
      try {
        if (probeAtSignal.signalCode !== signal) process.kill(target, signal);
      } catch {
        // It has just ended.
      }
    }, PROBE_WAIT_MS);
  };
  const relayed = process.platform === "win32" ? [] : RELAYED;
  for (const signal of relayed) process.on(signal, relay);
  return {
    to: (pid) => (target = pid),
    stop() {
      target = undefined;
      probe.stdin?.destroy();
      for (const signal of relayed) process.off(signal, relay);
    },
  };
}

/**
 * The probe ends when its stdin closes, so it cannot outlast this process. `ulimit` prevents a core dump on SIGQUIT.
 */
const startProbe = (): ChildProcess =>
  spawn("/bin/sh", ["-c", "ulimit -c 0; read line"], { stdio: ["pipe", "ignore", "ignore"] }).on("error", () => {});
