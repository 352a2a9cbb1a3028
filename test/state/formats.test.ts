import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, codes, ROOT, samplePayload, sandbox, statuses, texts } from "../support/sandbox.js";

/** Records are keyed by real paths, so the fixture opens only where it was written. On macOS that path is a link. */
const BASE = "/tmp/hookrun-state-v1";
const project = join(BASE, "project");
const there = { cwd: project, env: { HOME: join(BASE, "home") } };

function stored() {
  const remove = () => rmSync(BASE, { recursive: true, force: true, maxRetries: 10 });
  remove();
  onTestFinished(remove);
  cpSync(join(ROOT, "fixtures", "state-v1"), BASE, { recursive: true });
  const box = sandbox();
  return {
    fire: (event, payload) => box.fire(event, payload, there),
    run: (args, input = "") => box.run(args, { ...there, input }),
    shell: (script, input) => box.shell(script, { ...there, input }),
    write: (name, content) => box.write(join(project, name), content),
    read: (name) => readFileSync(join(project, name), "utf8"),
  };
}

describe.runIf(process.platform === "linux")("what version 1 stored", () => {
  test("trust holds for a script, a module and a plugin", async () => {
    const { fire } = stored();
    const responses = [
      await fire("before-tool-call", bash("./deploy")),
      await fire("before-tool-call", { tool_name: "Write", tool_input: {} }),
      await fire("before-tool-call", { tool_name: "Edit", tool_input: {} }),
    ];
    expect(responses.map(({ reason }) => reason)).toEqual(["CI deploys.", "From the module.", "From the plugin."]);
    expect(responses.flatMap(codes)).toEqual([]);
  });

  test("the approved versions stay in force after edits", async () => {
    const { fire, write } = stored();
    write(".hookrun/config.yaml", "hooks: {}");
    write(".hookrun/plugins/docs/hookrun.yaml", "hooks: {}");
    expect((await fire("before-tool-call", bash("./deploy"))).reason).toBe("CI deploys.");
    expect((await fire("before-tool-call", { tool_name: "Edit", tool_input: {} })).reason).toBe("From the plugin.");
  });

  test("a session goes on: what was sent, what waits, what is cached and what is switched off", async () => {
    const response = await stored().fire("user-prompt-submit", { session_id: "one", prompt: "Again" });
    expect(texts(response).sort()).toEqual(["From the wiki.", "Two warnings."]);
    expect(statuses(response).noisy).toBe("skipped");
  });

  test("its sequence goes on", async () => {
    const { fire, read } = stored();
    await fire("before-deploy", { session_id: "one" });
    expect(JSON.parse(read("payload.json")).sequence).toBe(4);
  });

  test("a timeout in a row is still counted", async () => {
    const { fire } = stored();
    const outcomes = [];
    for (let call = 0; call < 3; call++) outcomes.push(statuses(await fire("before-release", {})).slow);
    expect(outcomes).toEqual(["timeout", "timeout", "skipped"]);
  });

  test("the log and the recordings are read", async () => {
    const { run } = stored();
    expect((await run(["logs", "--decision", "deny"])).stdout).toMatch(/072b0292[^]*guard +deny/);
    expect(JSON.parse((await run(["logs", "072b0292", "--payload"])).stdout)).toMatchObject(bash("./deploy"));
    expect((await run(["replay", "--event", "before-tool-call"])).stdout).toMatch(/2 calls replayed, (0|no) decision/);
  });

  test("an installed entry still blocks, and uninstall restores the files", async () => {
    const { run, shell, read } = stored();
    const [{ command }] = JSON.parse(read(".claude/settings.json")).hooks.PreToolUse[0].hooks;
    const payload = {
      ...samplePayload("claude-code", "PreToolUse.shell"),
      ...bash("./deploy"),
      cwd: project,
      session_id: "three",
    };
    const { stdout } = await shell(command, JSON.stringify(payload));
    expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe("deny");

    expect(await run(["uninstall", "claude-code", "pi", "--scope", "project"])).toMatchObject({ exitCode: 0 });
    expect(read(".claude/settings.json")).toBe('{\n    "model": "opus"\n}\n');
    expect(existsSync(join(project, ".pi", "extensions", "hookrun.js"))).toBe(false);
  });
});

test("the fixture has a record of every format", () => {
  const declared = readdirSync(join(ROOT, "src"), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .flatMap((name) => [...readFileSync(join(ROOT, "src", name), "utf8").matchAll(/(?:area:|AREA =) "([\w-]+)"/g)])
    .map(([, area]) => area);
  expect(readdirSync(join(ROOT, "fixtures/state-v1/home/.local/state/hookrun")).sort()).toEqual(declared.sort());
});
