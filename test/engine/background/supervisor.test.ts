import { describe, expect, test } from "vitest";
import { fixture, isAlive, sandbox, statuses, until } from "../../support/sandbox.js";

describe("a non-blocking hook", () => {
  const waiting = {
    id: "later",
    command: `${fixture("waits-for.sh")} go; touch done`,
    execution: "non-blocking",
    timeout: 50,
  };
  const logged = (box, status) =>
    until(() => box.log().find((line) => line.hook === "later" && line.status === status));

  test("holds none of the caller's pipes", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: waiting } });
    const { stdout } = await box.shell("echo {} | hookrun fire stop 2>&1 | cat");
    expect(statuses(JSON.parse(stdout))).toEqual({ later: "background" });
    expect(box.exists("done")).toBe(false);
    box.write("go", "");
    await logged(box, "ok");
  });

  test("outlives the caller's process group, and its outcome is logged", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: waiting } });
    await box.shell("echo {} | hookrun fire stop; kill -KILL 0", { detached: true });
    box.write("go", "");
    await logged(box, "ok");
    expect(box.exists("done")).toBe(true);
  });

  test("is held to its timeout", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { ...waiting, command: fixture("ignores-term.sh"), timeout: 1 } } });
    await box.fire("stop");
    await logged(box, "timeout");
    await until(() => !isAlive(box.read("child.pid")));
  });

  test("that cannot start is logged", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { ...waiting, command: "no-such-tool", args: [] } } });
    await box.fire("stop");
    expect(await logged(box, "failed")).toMatchObject({ failure: "launch" });
  });

  test("is skipped and logged when 64 are running", async () => {
    const box = sandbox();
    const hold = { ...waiting, id: "hold", command: "exec sleep 3" };
    box.global({ hooks: { stop: [...Array(64).fill(hold), waiting] } });
    await box.fire("stop");
    expect((await logged(box, "skipped")).reason).toContain("64 background hooks");
    await until(() => box.log().filter(({ status }) => status === "ok").length === 64);
  });
});
