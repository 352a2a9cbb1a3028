import { expect, test } from "vitest";
import { sandbox } from "../../support/sandbox.js";

function withHooks() {
  const box = sandbox();
  box.global({
    hooks: {
      "before-tool-call": [
        { id: "own", command: "touch ran", once: true },
        { id: "generated", writes: "dist/**", answer: { decision: "ask" } },
        { id: "keys", reads: "**/*.pem", answer: { decision: "deny" } },
        { guard: "destructive-commands" },
      ],
    },
  });
  return box;
}

test("explain gives the effects, each hook's part and the decision, and runs nothing", async () => {
  const box = withHooks();
  expect(await box.json(["explain", "touch made dist/a; git stash clear"])).toMatchObject({
    effects: { commands: [{ program: "touch" }, { program: "git" }], writes: [box.path("made"), box.path("dist/a")] },
    hooks: [
      { id: "own", status: "planned" },
      { id: "generated", decision: "ask", filters: { writes: ["dist/**"] } },
      { id: "keys", status: "skipped", reason: "reads does not match" },
      { id: "destructive-commands", decision: "deny", rule: "git-drop-stash" },
    ],
    decision: "deny",
  });
  expect([box.exists("made"), box.exists("ran"), box.exists(box.state)]).toEqual([false, false, false]);
});

test("the view shows a command's text as text", async () => {
  const { stdout, exitCode } = await withHooks().run(["explain", "cd dist && echo '\u001b[2J' > a; $X"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/echo '\\u001b\[2J' +\(in dist\)\nwrites +dist\/a\nunclear +\$X\n/);
  expect(stdout).toMatch(/own +would run\ngenerated +ask +writes: dist\/\*\*\n[^]*Decision: ask/);
});
