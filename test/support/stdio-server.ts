import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { BIN, NODE } from "./sandbox.js";
import { expectValid } from "./schemas.js";

/** Runs `hookrun serve --stdio` in a sandbox until the test ends. Each reply is checked against the schema. */
export function stdioServer(box, args = [], env = {}) {
  const child = spawn(NODE, [BIN, "serve", "--stdio", ...args], {
    cwd: box.project,
    env: { ...box.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  onTestFinished(async () => void (child.kill(), await exited));
  const waiting = new Map();
  let [rest, lastId] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    for (const reply of lines.map((line) => JSON.parse(line))) waiting.get(reply.id)?.(reply);
  });
  const send = (line) => child.stdin.write(`${typeof line === "string" ? line : JSON.stringify(line)}\n`);
  async function replyTo(id) {
    const reply = await new Promise((resolve) => waiting.set(id, resolve));
    expectValid("serve", reply);
    return reply;
  }
  const ask = ({ id = ++lastId, ...request }) => (send({ id, ...request }), replyTo(id));
  return { child, exited, send, replyTo, ask };
}
