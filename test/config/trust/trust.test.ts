import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, statuses, texts } from "../../support/sandbox.js";

const GUARD = { hooks: { PreToolUse: { id: "guard", command: "sh hooks/g.sh", critical: true } } };
const GIT = "git -c user.name=t -c user.email=t@example.com";

async function guarded() {
  const box = sandbox();
  box.write("hooks/g.sh", 'echo "denied in $PWD" >&2; exit 2\n');
  await box.workspace(GUARD);
  return box;
}

test("nothing of a fresh clone runs, and it cannot touch the global guard", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { id: "guard", answer: { decision: "deny" } } } });
  box.write(".hookrun/config.yaml", "hooks:\n  enabled: false\n  PreToolUse: {id: guard, command: touch ran}\n");
  box.write(".config/config.js", 'require("fs").writeFileSync("ran", "")');
  const response = await box.fire("PreToolUse", bash("ls"));
  expect(response).toMatchObject({
    decision: "deny",
    warnings: [{ code: "untrusted", message: expect.stringContaining("hookrun trust") }],
  });
  await box.run(["validate"]);
  expect(box.exists("ran")).toBe(false);
});

test("trust shows what will run, and needs a terminal or --yes", async () => {
  const box = sandbox();
  box.write(".hookrunrc.json", { hooks: { stop: "touch ran \u001b[2K" } });
  const refused = await box.run(["trust"]);
  expect(refused).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("touch ran \\u001b[2K"),
    stderr: expect.stringContaining("--yes"),
  });
  expect(codes(await box.fire("stop"))).toEqual(["untrusted"]);
});

test("--trust lasts for one call, and untrust withdraws", async () => {
  const box = await guarded();
  await box.run(["untrust"]);
  expect((await box.fire("PreToolUse", bash("ls"), { args: ["--trust"] })).decision).toBe("deny");
  expect(codes(await box.fire("PreToolUse", bash("ls")))).toEqual(["untrusted"]);
});

describe("after an edit", () => {
  test.each([
    ["another config", JSON.stringify({ hooks: { PreToolUse: "touch ran" } }), "unapproved"],
    ["a broken config", "{ hooks: ", "config"],
  ])("to %s, the approved version stays in force", async (_, text, code) => {
    const box = await guarded();
    box.write(".hookrun/config.json", text);
    const response = await box.fire("PreToolUse", bash("ls"));
    expect([response.decision, codes(response), box.exists("ran")]).toEqual(["deny", [code], false]);
  });

  test("trust shows the change, and each approved version is remembered", async () => {
    const box = await guarded();
    box.write(".hookrun/config.json", { hooks: { PreToolUse: "true" } });
    expect((await box.run(["trust", "--yes"])).stdout).toContain('+    "PreToolUse": "true"');
    expect(statuses(await box.fire("PreToolUse", bash("ls")))).toEqual({ true: "ok" });
    box.write(".hookrun/config.json", `// a comment changes nothing\r\n${JSON.stringify(GUARD)}`);
    expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ decision: "deny", warnings: [] });
  });

  test("a changed script does not run, its guard holds, and the model is given no way round", async () => {
    const box = await guarded();
    box.write("hooks/g.sh", "touch ran\n");
    const response = await box.fire("PreToolUse", bash("ls"));
    expect([response.decision, codes(response), box.exists("ran")]).toEqual(["deny", ["script-changed"], false]);
    expect(response.reason).not.toContain("hookrun trust");
    await box.run(["trust", "--yes"]);
    expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("none");
  });

  test("under --always, the new version runs", async () => {
    const box = await guarded();
    await box.run(["trust", "--always", "--yes"]);
    box.write("hooks/g.sh", "echo new\n");
    box.write(".hookrun/config.json", { hooks: { sessionStart: "sh hooks/g.sh" } });
    expect(texts(await box.fire("session-start"))).toEqual(["new"]);
  });

  test("a trusted config that has vanished is reported", async () => {
    const box = await guarded();
    rmSync(box.path(".hookrun"), { recursive: true });
    expect(codes(await box.fire("PreToolUse", bash("ls")))).toEqual(["vanished"]);
  });
});

describe("the right workspace's script runs", () => {
  test("from a subfolder, and after the model's cd", async () => {
    const box = await guarded();
    box.write("deep/er/hooks/g.sh", "exit 0");
    const reason = `denied in ${box.project}`;
    expect(await box.fire("PreToolUse", bash("ls"), { cwd: "deep/er" })).toMatchObject({ reason });
    const elsewhere = { cwd: box.home, env: { CLAUDE_PROJECT_DIR: box.project } };
    expect(await box.fire("PreToolUse", { ...bash("ls"), cwd: box.home }, elsewhere)).toMatchObject({ reason });
  });

  test.each(["../outside", "trees/inside"])("in the git worktree %s: once, with no new approval", async (folder) => {
    const box = await guarded();
    await box.shell(`git init -q && git add . && ${GIT} commit -qm one && git worktree add -q ${folder}`);
    const response = await box.fire("PreToolUse", bash("ls"), {
      cwd: folder,
      env: { CLAUDE_PROJECT_DIR: box.project },
    });
    expect(response).toMatchObject({ reason: `denied in ${box.path(folder)}`, hooks: [{ id: "guard" }], warnings: [] });
  });

  test("in a worktree of a repository whose config is not committed", async () => {
    const box = await guarded();
    await box.shell(`git init -q && ${GIT} commit -qm one --allow-empty && git worktree add -q ../outside`);
    expect(await box.fire("PreToolUse", bash("ls"), { cwd: "../outside" })).toMatchObject({
      decision: "deny",
      warnings: [],
    });
  });

  test("but not in a folder that only claims to be a worktree", async () => {
    const box = await guarded();
    await box.shell(
      `git init -q && git add . && ${GIT} commit -qm one && git worktree add -q ../real && cp -r ../real ../copy`,
    );
    expect(codes(await box.fire("PreToolUse", bash("ls"), { cwd: "../copy" }))).toEqual(["untrusted"]);
  });
});

test("an edit falls back on the version that was trusted last, whether or not an event came between", async () => {
  const box = sandbox();
  const denying = (reason) => ({ hooks: { PreToolUse: { answer: { decision: "deny", reason } } } });
  for (const reason of ["first", "second", "first"]) {
    await box.workspace(denying(reason));
    box.write(".hookrun/config.json", denying("unapproved"));
    expect((await box.fire("PreToolUse", bash("ls"))).reason).toBe(reason);
  }
});
