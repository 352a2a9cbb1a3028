import { expect, test } from "vitest";
import { BIN, NODE, bash, sandbox, says, statuses, until } from "../../support/sandbox.js";
import { inSession, runs } from "../../support/session.js";

const CALL = { ...inSession, ...bash("ls") };

function withHook(command, more = {}) {
  const box = sandbox();
  box.global({
    hooks: { PreToolUse: { id: "h", command: `echo >>runs; ${command}`, once: true, timeout: 30, ...more } },
  });
  return box;
}

const WAIT = "until [ -e go ] || [ ! -e runs ]; do sleep 0.05; done";

async function killInMidRun(box) {
  const { child, ended } = box.start(NODE, [BIN, "fire", "PreToolUse"]);
  child.stdin.end(JSON.stringify(CALL));
  await until(() => box.exists("runs"));
  child.kill("SIGKILL");
  box.write("go", "");
  await ended;
}

test("a critical hook judges each of several calls at once", async () => {
  const box = withHook(`${WAIT}; exit 1`, { critical: true });
  const calls = [1, 2, 3, 4].map(() => box.fire("PreToolUse", CALL));
  await until(() => box.exists("runs") && runs(box) === 4);
  box.write("go", "");
  expect((await Promise.all(calls)).map(({ decision }) => decision)).toEqual(Array(4).fill("deny"));
});

test.each(["exit 2", says({ decision: "ask" })])(
  "a critical hook is done once it passes, not after %s",
  async (first) => {
    const box = withHook(`[ -e go ] || ${first}`, { critical: true });
    for (let call = 0; call < 2; call++) expect((await box.fire("PreToolUse", CALL)).decision).not.toBe("none");
    box.write("go", "");
    for (const status of ["ok", "skipped"]) expect(statuses(await box.fire("PreToolUse", CALL)).h).toBe(status);
  },
);

test.each([true, false])("a run that was killed does not count (critical: %s)", async (critical) => {
  const box = withHook(WAIT, { critical });
  await killInMidRun(box);
  for (const status of ["ok", "skipped"]) expect(statuses(await box.fire("PreToolUse", CALL)).h).toBe(status);
});
