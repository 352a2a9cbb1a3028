import type { Env } from "../../base/env.js";
import { randomId } from "../../base/fingerprint.js";
import { isObject, tryParse } from "../../base/json.js";
import { lineReader } from "../../base/line-reader.js";
import { packagePath } from "../../base/package.js";
import type { Signal } from "../../base/signal.js";
import { Tail } from "../../base/tail.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Spawn } from "../handler.js";
import { endGroup } from "../process/group.js";
import { takePipes } from "../process/pipes.js";
import { startProcess, type Launch, type Started } from "../process/start.js";
import type { Keepable } from "../warm-pool.js";
import { withoutReply, type HostEnding, type HostResult } from "./host-result.js";
import type { WarmJob, WarmReply } from "./warm-host.js";

const STDERR_BYTES = 32 * 1024;
/** How long the output of a process is still read after it exits. */
const DRAIN_MS = 20;
/** How long the rest of stderr is awaited after a reply. The module may have closed it. */
const STDERR_WAIT_MS = 200;
const LINE_FEED = 10;

/** What has arrived for the call that is running. */
interface Arrived {
  wasTaken: boolean;
  reply?: WarmReply;
  replyBytes: number;
  stderr: Tail;
  /** The last bytes of stderr, until they have held the end mark. */
  stderrEnd?: string;
  timer?: NodeJS.Timeout;
  done(): void;
}

/** The process of a warm module, seen from the server. */
export class WarmModule implements Keepable {
  isUsable = true;
  private readonly endMark = `\0${randomId()}\0`;
  private readonly started: Promise<Started | undefined>;
  private arrived: Arrived | undefined;
  private ending: HostEnding | undefined;
  private ended: Promise<void> | undefined;

  constructor(spawn: Spawn, cwd: string, env: Env) {
    this.started = this.start(spawn, cwd, env).catch((error: unknown) => void this.lose({ exit: 1, error }));
  }

  /** Without `wasTaken`, the process was gone before any of the module's code ran for this call. */
  async call(
    job: Omit<WarmJob, "endMark">,
    payload: Buffer,
    signal: Signal,
  ): Promise<HostResult & { wasTaken: boolean }> {
    const stdin = (await this.started)?.stdin;
    let done = () => {};
    const finished = new Promise<void>((resolve) => (done = resolve));
    const arrived: Arrived = { wasTaken: false, replyBytes: 0, stderr: new Tail(STDERR_BYTES), stderrEnd: "", done };
    if (!this.ending && !signal.aborted) {
      this.arrived = arrived;
      signal.addEventListener("abort", done);
      stdin?.cork();
      stdin?.write(`${JSON.stringify({ ...job, endMark: this.endMark })}\n`);
      stdin?.write(payload);
      if (payload.at(-1) !== LINE_FEED) stdin?.write("\n");
      stdin?.uncork();
      await finished;
      signal.removeEventListener("abort", done);
      clearTimeout(arrived.timer);
      this.arrived = undefined;
    }
    const { reply, wasTaken } = arrived;
    if (!reply || reply.isLast || arrived.stderrEnd !== undefined) this.isUsable = false;
    const [stderr = ""] = arrived.stderr.text().split(this.endMark);
    if (reply) return { reply, stderr, wasTaken };
    return { ...withoutReply({ exit: "SIGTERM", ...this.ending, stderr }, "answered"), wasTaken };
  }

  end(): Promise<void> {
    this.isUsable = false;
    return (this.ended ??= this.started.then(async (started) => {
      if (started?.child.pid !== undefined) await endGroup(started.child.pid);
      for (const stream of [started?.stdin, started?.stdout, started?.stderr]) stream?.destroy();
    }));
  }

  private async start(spawn: Spawn, cwd: string, env: Env): Promise<Started> {
    // Calls and replies have descriptors of their own, which neither the module nor what it starts reads or prints to.
    const launch: Launch = (program, args, options) => {
      const [calls, replies, stderr] = options.stdio;
      const stdio = ["ignore" as const, "ignore" as const, stderr, replies, calls];
      const child = spawn(program, args, { ...options, stdio, windowsHide: true });
      return Object.assign(child, { stdout: child.stdio[3], stdin: child.stdio[4] });
    };
    const args = [packagePath("dist", "warm-module-host.cjs")];
    const started = startProcess(launch, { program: process.execPath, args, cwd, env }, await takePipes());
    started.child
      .on("error", (error) => this.lose({ exit: 1, error }))
      .on("exit", (code, signal) => {
        this.isUsable = false;
        setTimeout(() => setImmediate(() => this.lose({ exit: code ?? signal ?? "a signal" })), DRAIN_MS);
      });
    const readLines = lineReader((line) => this.onReplyLine(line));
    started.stdout?.on("error", () => {});
    started.stdout?.on("data", (chunk: Buffer) => {
      if (!this.arrived) return;
      if ((this.arrived.replyBytes += chunk.length) <= LIMITS.answerBytes) readLines(chunk);
      else this.lose({ exit: "SIGTERM", overflowed: true });
    });
    started.stderr?.on("error", () => {}).on("data", (chunk: Buffer) => this.onStderr(chunk));
    return started;
  }

  private onReplyLine(line: string): void {
    const { arrived } = this;
    if (!arrived) return;
    arrived.wasTaken = true;
    const reply = line === "" ? undefined : tryParse(line);
    if (!isObject(reply)) return;
    arrived.reply = reply;
    if (arrived.stderrEnd === undefined) arrived.done();
    else arrived.timer ??= setTimeout(() => setImmediate(() => arrived.done()), STDERR_WAIT_MS);
  }

  private onStderr(chunk: Buffer): void {
    const { arrived, endMark } = this;
    if (arrived?.stderrEnd === undefined) return;
    arrived.stderr.add(chunk);
    const text = arrived.stderrEnd + chunk.toString("latin1");
    arrived.stderrEnd = text.includes(endMark) ? undefined : text.slice(-endMark.length);
    if (arrived.stderrEnd === undefined && arrived.reply) arrived.done();
  }

  private lose(ending: HostEnding): void {
    this.ending ??= ending;
    this.arrived?.done();
    void this.end();
  }
}
