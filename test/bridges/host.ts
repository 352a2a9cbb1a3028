import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { BIN, NODE, sandbox } from "../support/sandbox.js";

const STAND_INS = fileURLToPath(new URL("stand-ins.js", import.meta.url));

const INSTALLED_FILES = {
  pi: { user: "../home/.pi/agent/extensions/hookrun.js", project: ".pi/extensions/hookrun.js" },
  opencode: { user: "../home/.config/opencode/plugins/hookrun.js", project: ".opencode/plugins/hookrun.js" },
  openclaw: { user: "../home/.openclaw/extensions/hookrun/index.js", project: ".openclaw/extensions/hookrun/index.js" },
};

/** A hook that always gives this answer. */
export const answers = (answer, options = {}) => ({ answer, ...options });
/** A hook that adds its payload to those that `payloads()` returns. */
export const RECORDER = { command: '{ cat; echo; } >> "$HOME/payloads"' };

/** Installs an agent's bridge in a new sandbox that has these global hooks, and starts a host that loads it. */
export async function installedHost(agent, hooks, { scope = "user", ...options } = {}) {
  const box = sandbox();
  box.global({ hooks });
  expect(await box.run(["install", agent, "--scope", scope])).toMatchObject({ exitCode: 0 });
  return startHost(box, agent, box.path(INSTALLED_FILES[agent][scope]), options);
}

/** Starts a process that loads a bridge. Its options go to the agent's stand-in, except `env`. */
export async function startHost(box, agent, file, { env = {}, ...options } = {}) {
  box.write(join(box.bin, "hookrun"), `#!/bin/sh\necho "$1 $$" >> "$HOME/started"\nexec '${NODE}' '${BIN}' "$@"\n`);
  const { child, ended } = box.start(NODE, [STAND_INS, agent, file, JSON.stringify(options)], {
    env,
    stdio: ["pipe", "pipe", "pipe", "ipc"],
  });
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  async function nextMessage() {
    const [message] = await Promise.race([once(child, "message"), ended.then(() => [])]);
    if (message === undefined) throw new Error(`The host has exited: ${(await ended).stderr}`);
    return message;
  }
  const linesOf = (name) => (box.exists(name) ? box.read(name).split("\n").filter(Boolean) : []);

  await nextMessage();
  return {
    box,
    /**
     * Raises one of the host's events. The reply has the handler's `result`, the message that it has `thrown`, the
     * argument that it has `changed` and its `calls` to the host. It is empty if the bridge did nothing.
     */
    emit(name, ...args) {
      child.send({ name, args });
      return nextMessage();
    },
    child,
    ended,
    /** Lists the events that the bridge has sent to hookrun, by either path. */
    fired: () => linesOf(join(box.home, "fired")),
    /** Lists each `command` and `pid` of hookrun from the PATH, which only a bridge in project scope starts. */
    started: () =>
      linesOf(join(box.home, "started")).map((line) => ({
        command: line.split(" ")[0],
        pid: Number(line.split(" ")[1]),
      })),
    payloads: () => linesOf(join(box.home, "payloads")).map((line) => JSON.parse(line)),
  };
}
