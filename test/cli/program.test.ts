import { expect, test } from "vitest";
import { lacks } from "../support/programs.js";
import { sandbox } from "../support/sandbox.js";
import { terminal } from "../support/tmux.js";

async function completions(box, ...words) {
  const { stdout } = await box.run(["__complete", ...words]);
  return stdout.match(/^[^\t\n]+/gm) ?? [];
}

test("every command has help with examples, and they use only flags that it has", async () => {
  const box = sandbox();
  const paths = [[]];
  for (const path of paths) {
    const { stdout, exitCode } = await box.run([...path, "--help"]);
    const [usage, examples = ""] = stdout.split("\nExamples:\n");
    const own = ["hookrun", ...path].join(" ");
    expect([exitCode, examples], own).toEqual([0, expect.stringContaining(own)]);
    if (/^Usage: .*\[command\]/.test(usage)) {
      const children = (await completions(box, ...path, "")).filter((name) => name !== "help");
      paths.push(...children.map((name) => [...path, name]));
      continue;
    }
    for (const [line] of examples.replace(/'.*?'| -- .*/g, "").matchAll(new RegExp(`${own}[^|;&\n]*`, "g")))
      for (const [flag] of line.matchAll(/ --[\w-]+/g)) expect(usage, own).toContain(flag);
  }
  expect(paths).toEqual(expect.arrayContaining([["fire"], ["cache", "clear"]]));
});

test.each([
  [["dis"], ["disable"]],
  [["fire", "--dr"], ["--dry-run"]],
  [["fire", "--deadline", "3", "before-t"], ["before-tool-call"]],
  [["fire", "stop", ""], []],
  [["fire", "--agent", "cod"], ["codex"]],
  [["fire", "--agent=cod"], ["--agent=codex"]],
  [["fire", "--agent", "=", "cod"], ["codex"]],
  [["fire", "--payload", ""], [":files"]],
  [["add", "format", "git"], ["git-state"]],
  [["disable", ""], ["mine"]],
  [["completion", "z"], ["zsh"]],
])("completion of %j", async (words, expected) => {
  const box = sandbox();
  box.global({ hooks: { stop: { id: "mine", command: "true" } } });
  expect(await completions(box, ...words)).toEqual(expected);
});

for (const [shell, start, load] of [
  ["bash", "bash --norc", 'eval "$(hookrun completion bash)"'],
  ["zsh", "zsh -f", 'eval "$(hookrun completion zsh)"'],
  ["fish", "fish --no-config", "hookrun completion fish | source"],
]) {
  test.skipIf(lacks("tmux", shell))(`Tab completes in a real ${shell}`, async () => {
    const box = sandbox();
    box.write("saved-payload.json", {});
    const term = terminal(box, start);
    term.type(`${load}; printf 'rea%s\\n' dy`, "Enter");
    await term.shows("ready");
    let line = "";
    for (const [typed, whole] of [
      ["hookrun fi", "hookrun fire"],
      ["before-t", "before-tool-call"],
      ["--payl", "--payload"],
      ["saved", "saved-payload.json"],
    ]) {
      term.type("-l", "--", `${typed}\t`);
      line = `${line} ${whole}`.trim();
      expect(await term.shows(line)).toContain(line);
    }
  });
}
