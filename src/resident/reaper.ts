import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { closeSync, openSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomId } from "../base/fingerprint.js";
import type { Spawn } from "../handlers/handler.js";

/**
 * Waits for its stdin to close, which happens when the server ends in any way. It then reads from descriptor 3 the
 * process groups that were running, and ends them. If the server died inside a spawn, the new process is not listed
 * yet, so it is found by its HOOKRUN_CHAIN among those that have been left to the same new parent as this shell.
 */
const REAP = `
read -r line
read -r chain groups <&3
if [ "$chain" != - ]; then
  sleep 0.1
  parent=$(grep ^PPid: /proc/$$/status)
  for file in $(grep -lzxF "HOOKRUN_CHAIN=$chain" /proc/[0-9]*/environ); do
    folder=\${file%/environ}
    grep -qxF "$parent" "$folder/status" && groups="$groups \${folder#/proc/}"
  done
fi
[ "$groups" ] || exit
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 0.15
for group in $groups; do kill -s KILL -- "-$group"; done`;

/** Makes sure that no hook outlives a server that is killed. Nothing else would enforce its timeout. */
export class Reaper {
  private readonly groups = new Set<number>();
  /** An unlinked file, shared with the shell. Writing to a pipe in its place would wake the shell for each hook. */
  private list: number | null | undefined;

  /** A `spawn` for processes that lead a group. The mask is set for the whole process, but only while it forks. */
  spawnerFor(umask: number | undefined): Spawn {
    return (program, args, options: SpawnOptions): ChildProcess => {
      this.note(options.env?.HOOKRUN_CHAIN);
      const before = umask === undefined ? undefined : process.umask(umask);
      try {
        const child = spawn(program, args, options);
        const { pid } = child;
        if (pid !== undefined) {
          this.groups.add(pid);
          child.on("exit", () => (this.groups.delete(pid), this.note()));
        }
        return child;
      } finally {
        if (before !== undefined) process.umask(before);
        this.note();
      }
    };
  }

  private note(starting = "-"): void {
    if (this.list === undefined) this.list = startShell();
    try {
      if (this.list !== null) writeSync(this.list, `${[starting, ...this.groups].join(" ")}\n`, 0);
    } catch {
      // A full disk must not keep a hook from running.
    }
  }
}

/** Returns the descriptor of the list, or null where there can be none. */
function startShell(): number | null {
  if (process.platform === "win32") return null;
  let list: number | undefined;
  try {
    const file = join(tmpdir(), `hookrun-${randomId()}`);
    list = openSync(file, "wx+", 0o600);
    unlinkSync(file);
    spawn("/bin/sh", ["-c", REAP, "hookrun-reaper"], {
      cwd: "/",
      env: {},
      detached: true,
      stdio: ["pipe", "ignore", "ignore", list],
    }).on("error", () => {});
    return list;
  } catch {
    if (list !== undefined) closeSync(list);
    return null;
  }
}
