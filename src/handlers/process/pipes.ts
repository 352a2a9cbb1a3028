// Node's "pipes" to a child are sockets, which Linux cannot open by path, so `cat /dev/stdin` and `>/dev/stderr` fail on
// them. Node has no call that makes a real pipe. A file is no substitute, because each `>` truncates it, and nor is a
// named pipe, because opening it blocks once its writer has gone. So one short-lived shell makes the pipes for several
// hooks, and this process opens them through /proc. Other systems open /dev/stdin by copying the descriptor.
import { spawn } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";

/** The reading ends of three new pipes, which do not block. Whoever takes them closes them. */
export type Pipes = [stdin: number, stdout: number, stderr: number];

/** Hooks that run one after another take these, so that they do not need a shell each. */
const SPARE_SETS = 3;
const SERVER_SETS = 16;
const SHELL_TIMEOUT_MS = 2000;

/**
 * Opens $1 empty pipes, and holds them until its stdout is closed. It prints its folder of descriptors, those that it
 * had before, and those that it has now. A here-document is a pipe that costs no process, except in bash before 5.1.
 * Each level of the recursion makes the shell save the previous pipe under a new number.
 */
export const HOLD_PIPES = `
hold() {
  read -r line <&9
  if [ "$1" -gt 1 ]; then more $(($1 - 1)); else cd -P /proc/self/fd && echo "$PWD:$before:" * && read -r line <&1; fi
}
more() {
  if [ "$forks" ]; then echo | { hold "$1" 9<&0; }; else hold "$1" 9<<END
.
END
  fi
}
exec 9<&-
cd -P /proc/self/fd || exit
{ [ -p 9 ] || forks=yes; } 9<<END
.
END
for fd in *; do before="$before $fd"; done
more "$1"`;

/** Each pipe is handed out once and never comes back, so calls that share this stock share nothing else. */
const stock: number[] = [];
const waiting: ((pipes: Pipes | undefined) => void)[] = [];
let isInUse = false;

/** Returns undefined where Node's own pipes have to do: on other systems, and without /proc or /bin/sh. */
export function takePipes(): Promise<Pipes | undefined> {
  if (process.platform !== "linux") return Promise.resolve(undefined);
  isInUse = true;
  return new Promise((give) => {
    // Hooks that start together have all asked by the next tick.
    if (waiting.push(give) === 1) process.nextTick(() => void serveWaiting());
  });
}

/** A server calls this between calls, so that no hook waits for the shell. It does nothing until a hook has needed one. */
export function restockPipes(): void {
  if (!isInUse || stock.length >= 3 * SERVER_SETS) return;
  isInUse = false;
  makePipes(3 * 2 * SERVER_SETS).then(
    (pipes) => stock.push(...pipes),
    () => {},
  );
}

async function serveWaiting(): Promise<void> {
  while (waiting.length > 0) {
    if (stock.length < 3) stock.push(...(await makePipes(3 * (waiting.length + SPARE_SETS)).catch(() => [])));
    if (stock.length >= 3) waiting.shift()?.(stock.splice(0, 3) as Pipes);
    else for (const give of waiting.splice(0)) give(undefined);
  }
}

async function makePipes(count: number): Promise<number[]> {
  const shell = spawn("/bin/sh", ["-c", HOLD_PIPES, "hookrun-pipes", String(count)], {
    cwd: "/",
    env: {},
    stdio: ["ignore", "pipe", "ignore"],
  });
  let timer: NodeJS.Timeout | undefined;
  const opened: number[] = [];
  try {
    const line = await new Promise<string>((resolve, reject) => {
      let printed = "";
      timer = setTimeout(() => shell.kill("SIGKILL"), SHELL_TIMEOUT_MS);
      shell.on("error", reject).on("exit", reject);
      shell.stdout
        .on("error", reject)
        .on("data", (chunk: Buffer) => (printed += chunk.toString()).endsWith("\n") && resolve(printed));
    });
    for (const path of newPipesIn(line)) opened.push(openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
    return opened;
  } catch (error) {
    for (const fd of opened) closeSync(fd);
    throw error;
  } finally {
    clearTimeout(timer);
    shell.stdout?.destroy();
  }
}

/** The shell may have inherited a pipe from hookrun's caller, which must not be taken for a new one. */
export function newPipesIn(line: string): string[] {
  const [folder, before = "", now = ""] = line.trim().split(":");
  const inherited = before.split(" ");
  return now
    .split(" ")
    .filter((fd) => Number(fd) >= 9 && !inherited.includes(fd))
    .map((fd) => `${folder}/${fd}`);
}
