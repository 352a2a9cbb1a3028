import stringWidth from "string-width";
import { expect, test } from "vitest";
import { lacks } from "../../support/programs.js";
import { fixture, sandbox, says } from "../../support/sandbox.js";
import { terminal } from "../../support/tmux.js";

const HOOKS = {
  "before-tool-call": [
    { id: "notes", command: `printf 'debug \\033[2J\\n' >&2; ${says({ context: "Mind the gap" })}` },
    { id: "edits", matcher: "Write", command: "true" },
    { id: "guard", critical: true, command: "grep -q banned || exit 0; echo 'Not that one' >&2; exit 2" },
  ],
};

test.skipIf(lacks("tmux"))(
  "fire at a terminal uses a sample, keeps stdout JSON, and shows what each hook said",
  async () => {
    const box = sandbox();
    box.global({ hooks: HOOKS });
    const screen = await terminal(box, "hookrun fire PreToolUse --set tool_input.command=banned > out").ended();
    expect(JSON.parse(box.read("out"))).toMatchObject({ decision: "deny" });
    expect(screen).toMatch(/^before-tool-call +deny: refuse the tool.*\n +Not that one\n +sample +.*"banned"/);
    expect(screen).toMatch(/notes +ok +.*█.*\n +context +Mind the gap\n +stderr +debug \\u001b\[2J\n/);
    expect(screen).toMatch(/edits +skipped +matcher Write does not match\n +guard +deny[^]*\[exit 2\]/);
  },
);

test.skipIf(lacks("tmux"))("a slow hook is named while it runs, and that line is then cleared", async () => {
  const box = sandbox();
  box.global({ hooks: { stop: { id: "slow", command: `${fixture("waits-for.sh")} go`, timeout: 50 } } });
  const term = terminal(box, "hookrun fire stop > out");
  expect(await term.shows("of 50 s")).toMatch(/^. slow \d/);
  box.write("go", "");
  expect(await term.ended()).not.toContain("of 50 s");
});

test.skipIf(lacks("tmux"))("--dry-run shows the plan, and --quiet only the response", async () => {
  const box = sandbox();
  box.global({ hooks: HOOKS });
  const screen = await terminal(box, "hookrun fire PreToolUse --dry-run > out; hookrun fire stop -q > out").ended();
  expect(screen).toMatch(/2 of 3 hooks would run[^]*1 +notes[^]*- +edits.*skipped[^]*2 +guard .*5 s +critical grep/);
  expect(screen).not.toContain("stop");
});

test.skipIf(lacks("tmux"))("init offers to trust every later edit", async () => {
  const box = sandbox();
  const term = terminal(box, "hookrun init");
  await term.shows("[y/N]");
  term.type("y", "Enter");
  await term.ended();
  box.write(".hookrun/config.yaml", "hooks: { session-start: echo edited }");
  expect(await box.fire("session-start")).toMatchObject({ context: [{ text: "edited" }], warnings: [] });
});

test.skipIf(lacks("tmux"))("disable asks about a critical hook, and a bare Enter leaves it on", async () => {
  const box = sandbox();
  box.global({ hooks: HOOKS });
  const term = terminal(box, "hookrun disable guard");
  await term.shows("[y/N]");
  term.type("Enter");
  expect(await term.ended()).toContain("[exit 1]");
  expect((await box.run(["list"])).stdout).not.toContain("switched off");
});

test.skipIf(lacks("tmux"))("every view fits a narrow terminal, and has colour only without NO_COLOR", async () => {
  const box = sandbox();
  box.global({ hooks: HOOKS });
  box.write(".hookrun/tests/a.json", { name: "a case that fails ".repeat(4), event: "stop", expect: { halt: true } });
  const views = [
    "init -y",
    "add",
    "list",
    "events",
    "events stop",
    "test",
    "fire PreToolUse",
    "fire PreToolUse --dry-run",
  ];
  const program = views.map((view) => `hookrun ${view}${view.startsWith("fire") ? " > out" : ""}`).join("; ");
  const plain = terminal(box, program, { columns: 44, env: { NO_COLOR: "1" } });
  await plain.ended();
  expect(plain.screen("-e", "-S", "-")).not.toContain("\u001b");
  const lines = plain.screen("-J", "-S", "-").split("\n");
  expect(lines.filter((line) => stringWidth(line.trimEnd()) > 44)).toEqual([]);
  const coloured = terminal(box, "hookrun list", { name: "coloured" });
  await coloured.ended();
  expect(coloured.screen("-e")).toContain("\u001b[36m");
});
