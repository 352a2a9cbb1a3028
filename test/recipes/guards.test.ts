import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { bash, ROOT, samplePayload, sandbox } from "../support/sandbox.js";

/** More awks to try, as paths joined by colons. */
const AWKS = ["", ...(process.env.HOOKRUN_TEST_AWKS?.split(":") ?? [])];

async function guarded(recipe, awk = "") {
  const box = sandbox();
  if (awk) symlinkSync(awk, join(box.bin, "awk"));
  expect(await box.run(["add", recipe])).toMatchObject({ exitCode: 0 });
  return box;
}

describe.each(AWKS)("with the awk %j", (awk) => {
  test.each([
    ["destructive-commands", "destructive"],
    ["secret-files", "secret"],
  ])("%s judges each listed command", async (recipe, list) => {
    const box = await guarded(recipe, awk);
    const labelled = load(readFileSync(join(ROOT, "fixtures", "commands", `${list}.yaml`), "utf8"));
    const cases = Object.entries(labelled).flatMap(([decision, commands]) =>
      commands.map((command) => ({
        name: command,
        event: "before-tool-call",
        payload: bash(command),
        expect: { decision, reason: decision === "deny" ? { $matches: "^Refused: " } : null },
      })),
    );
    const report = JSON.parse((await box.run(["test", box.write("cases.json", cases), "--json"])).stdout);
    expect(report.cases.filter(({ passed }) => !passed).map(({ name, diff }) => [name, diff?.actual])).toEqual([]);
    expect(report.passed).toBe(cases.length);
  });

  test("a long or deeply nested command is still judged", async () => {
    const box = await guarded("destructive-commands", awk);
    const long = `cat > notes <<'EOF'\n${'a "line" of \\ text\n'.repeat(5000)}EOF\n`;
    expect(await box.fire("before-tool-call", bash(long))).toMatchObject({ decision: "none", warnings: [] });
    expect((await box.fire("before-tool-call", bash(`${long}git clean -f`))).reason).toMatch(/^Refused/);
    expect((await box.fire("before-tool-call", bash("$(".repeat(500)))).reason).toMatch(/nested too deeply/);
  });
});

test("only the command is judged, not a description or another field that looks like one", async () => {
  const box = await guarded("destructive-commands");
  const tool_input = { description: '"command":"rm -rf /"}', more: { command: "rm -rf /" }, command: "ls" };
  const payload = { tool_name: "Bash", raw: { tool_input: { command: "rm -rf /" } }, tool_input };
  expect(await box.fire("before-tool-call", payload)).toMatchObject({ decision: "none", warnings: [] });
});

test("trust binds each script of a guard, so an edit cannot lift it", async () => {
  const box = await guarded("destructive-commands");
  box.write(".hookrun/recipes/shell.awk", "function read_shell(text) {}");
  expect(await box.fire("before-tool-call", bash("ls"))).toMatchObject({
    decision: "deny",
    warnings: [{ code: "script-changed" }],
  });
});

test("secret-files stops Codex, which reads by the shell and edits by a patch", async () => {
  const box = await guarded("secret-files");
  const reply = async (sample, command) => {
    const input = JSON.stringify({ ...samplePayload("codex", sample), cwd: box.project, tool_input: { command } });
    const { stdout, stderr } = await box.run(["fire", "PreToolUse", "--agent", "codex"], { input });
    return stdout + stderr;
  };
  expect(await reply("PreToolUse.shell", "sed -n 1,9p .env")).toContain("holds secrets");
  expect(await reply("PreToolUse.edit", "*** Begin Patch\n*** Add File: .env\n+A=1\n*** End Patch\n")).toContain(
    "holds secrets",
  );
  expect(await reply("PreToolUse.shell", "sed -n 1,9p notes.txt")).not.toContain("holds secrets");
});
