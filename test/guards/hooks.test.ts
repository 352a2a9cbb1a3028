import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, codes, samplePayload, sandbox } from "../support/sandbox.js";

async function guarded(recipe) {
  const box = sandbox();
  expect(await box.run(["add", recipe])).toMatchObject({ exitCode: 0 });
  return box;
}

function configured(hook, event = "before-tool-call") {
  const box = sandbox();
  box.global({ hooks: { [event]: hook } });
  return box;
}

const decisionsOn = (box, payloads) =>
  Promise.all(
    payloads.map(
      async (each) => (await box.fire("before-tool-call", typeof each === "string" ? bash(each) : each)).decision,
    ),
  );

test("a guard is added without a script, and says what it refuses and where", async () => {
  const box = await guarded("destructive-commands");
  expect(box.exists(".hookrun/recipes")).toBe(false);
  box.write("tidy.sh", "git reset --hard\n");
  expect(await box.fire("before-tool-call", bash("sh tidy.sh"))).toMatchObject({
    decision: "deny",
    reason: expect.stringMatching(/^Refused: git reset would discard .* git stash .* It stands in .*tidy\.sh\.$/),
    warnings: [],
  });
  expect(box.log()).toContainEqual(expect.objectContaining({ hook: "destructive-commands", rule: "git-reset" }));
});

test("a guard sees every tool that runs a command", async () => {
  const tool_input = { command: "git reset --hard" };
  const payloads = ["Monitor", "monitor", "PowerShell"].map((tool_name) => ({ tool_name, tool_input }));
  const removal = { tool_name: "PowerShell", tool_input: { command: "Remove-Item -Recurse -Force $HOME\\Documents" } };
  const box = configured({ guard: "destructive-commands" });
  expect(await decisionsOn(box, [...payloads, removal])).toEqual(["deny", "deny", "deny", "deny"]);
});

test("a push with a lease is refused on the default branch, whatever its name", async () => {
  const box = configured({ guard: "destructive-commands" });
  box.write(".git/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/develop\n");
  const push = "git push --force-with-lease";
  box.write(".git/HEAD", "ref: refs/heads/topic\n");
  expect(await decisionsOn(box, [push, `${push} origin main`, `${push} origin develop`])).toEqual([
    "none",
    "deny",
    "deny",
  ]);
  box.write(".git/HEAD", "ref: refs/heads/develop\n");
  expect(await decisionsOn(box, [push, `${push} origin topic`])).toEqual(["deny", "none"]);
});

test("a hook can skip rules, excuse commands and ask", async () => {
  const box = configured({
    guard: "destructive-commands",
    skipRules: "git-drop-stash",
    runs: ["!git branch -D tmp-*", "!reset.sh", "!npx prisma migrate reset"],
    ask: true,
  });
  box.write("reset.sh", "#!/bin/sh\ngit reset --hard\n");
  const excused = ["git stash clear", "git branch -D tmp-1", "./reset.sh", "sh reset.sh", "npx prisma migrate reset"];
  expect(await decisionsOn(box, excused)).toEqual(excused.map(() => "none"));
  expect(await decisionsOn(box, ["git branch -D tmp-1; git branch -D a"])).toEqual(["ask"]);
});

test("a long command is judged, and one past a limit is a failure", async () => {
  const long = `cat > notes <<'EOF'\n${'a "line" of \\ text\n'.repeat(40_000)}EOF\n`;
  const box = configured({ guard: "destructive-commands" });
  expect(await decisionsOn(box, [long, `${long}git clean -f`])).toEqual(["none", "deny"]);
  expect((await box.fire("before-tool-call", bash("$(".repeat(500)))).reason).toMatch(/nested too deeply/);
  const lenient = configured({ guard: "destructive-commands", critical: false });
  const response = await lenient.fire("before-tool-call", bash(long + long));
  expect([response.decision, codes(response)]).toEqual(["none", ["oversized"]]);
});

test.each([
  [{ guard: "destructive-command" }, "before-tool-call", /guard/],
  [{ guard: "secret-files" }, "user-prompt-submit", /Move it to before-tool-call/],
  [{ guard: "redact-secrets" }, "before-tool-call", /Move it to after-tool-call/],
])("%j on %s is an error, and still denies", async (hook, event, message) => {
  expect(await configured(hook, event).fire(event, { ...bash("ls"), prompt: "a" })).toMatchObject({
    decision: "deny",
    warnings: expect.arrayContaining([expect.objectContaining({ message: expect.stringMatching(message) })]),
  });
});

test("secret-files follows links and a tool's own folder, and takes more files", async () => {
  const box = configured({ guard: "secret-files", env: { SECRET_FILES: "*.vault !.env.test" } });
  symlinkSync(".env", box.path("notes"));
  box.write(".npmrc", "save-exact=true\n");
  box.write("api/.npmrc", "//localhost/:_authToken=not-a-real-one\n");
  const inFolder = { host: "gemini", tool_name: "Bash", tool_input: { command: "cat config", dir_path: ".kube" } };
  const search = { tool_name: "Grep", tool_input: { pattern: "a", glob: ".env*" } };
  const refused = ["cat notes", "cat a.vault", "cat api/.npmrc", inFolder, search];
  expect(await decisionsOn(box, refused)).toEqual(refused.map(() => "deny"));
  expect(await decisionsOn(box, ["cat .env.test .npmrc"])).toEqual(["none"]);
});

test("self-protection covers every file that install writes", async () => {
  const box = configured({ guard: "self-protection" });
  const agents = (await box.json(["agents"])).agents.map(({ name }) => name);
  const listFiles = async () =>
    (await box.shell("find ~ \"$PWD\" -type f -not -path '*/.local/state/*'")).stdout.split("\n");
  const before = await listFiles();
  for (const scope of ["user", "project"]) await box.run(["install", ...agents, "--scope", scope]);
  const written = (await listFiles()).filter((file) => !before.includes(file));
  expect(written.length).toBeGreaterThanOrEqual(agents.length * 2);
  const command = (file) => `echo '{}' > '${file}'`;
  const judged = await Promise.all(written.map((file) => box.json(["explain", command(file)])));
  expect(written.filter((_, index) => judged[index].decision !== "deny")).toEqual([]);
});

test("only the command is judged, not a description or another field that looks like one", async () => {
  const box = await guarded("destructive-commands");
  const tool_input = { description: '"command":"rm -rf /"}', more: { command: "rm -rf /" }, command: "ls" };
  const payload = { tool_name: "Bash", raw: { tool_input: { command: "rm -rf /" } }, tool_input };
  expect(await box.fire("before-tool-call", payload)).toMatchObject({ decision: "none", warnings: [] });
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

test("an exception of one secret-files hook does not reach another", async () => {
  const box = configured([{ guard: "secret-files", env: { SECRET_FILES: "!.env" } }, { guard: "secret-files" }]);
  expect(await decisionsOn(box, ["cat .env"])).toEqual(["deny"]);
});
