import { describe, expect, test } from "vitest";
import { bash, codes, fixture, sandbox, says, statuses, texts } from "../support/sandbox.js";

const parallel = (id, command, more = {}) => ({ id, command, execution: "parallel", timeout: 30, ...more });
const rewrite = (command) => ({ overrides: { tool_input: { command } } });
const WAIT = fixture("waits-for.sh");
const BANS = { id: "guard", critical: true, command: "if grep -q banned; then echo no >&2; exit 2; fi" };

describe("order", () => {
  test("parallel neighbours run together, also across layers, and merge in config order", async () => {
    const box = sandbox();
    box.global({ hooks: { sessionStart: parallel("a", `${WAIT} b-ran; echo first`) } });
    await box.workspace({ hooks: { sessionStart: parallel("b", "echo second; touch b-ran") } });
    expect((await box.fire("session-start")).context).toEqual([
      { hook: "a", scope: "global", retention: "turn", text: "first" },
      { hook: "b", scope: "workspace", retention: "turn", text: "second" },
    ]);
  });

  test("a sequential hook waits for those before it, and sees their overrides", async () => {
    const box = sandbox();
    const first = parallel("a", `sleep 0.2; ${says({ prompt: "better", system_prompt_append: "A", data: 7 })}`);
    box.global({ hooks: { userPromptSubmit: [first, "cat >seen.json", { answer: { system_prompt_append: "B" } }] } });
    const response = await box.fire("user-prompt-submit", { prompt: "plain" });
    expect(response.overrides).toEqual({ prompt: "better", system_prompt_append: "A\n\nB" });
    expect(JSON.parse(box.read("seen.json"))).toMatchObject({
      prompt: "better",
      previous: { id: "a", status: "ok", returnCode: 0, decision: "none", data: 7 },
    });
  });

  test("at most 32 run at once, and the rest wait", async () => {
    const box = sandbox();
    const hook = parallel("n", "touch run.$$; sleep 0.5; ls run.* | wc -l >>counts; rm run.$$");
    box.global({ hooks: { stop: Array(40).fill(hook) } });
    expect((await box.fire("stop")).stderr).toBe("");
    const counts = box.read("counts").trim().split("\n").map(Number);
    expect([counts.length, Math.max(...counts) <= 32]).toEqual([40, true]);
  });

  test.each([
    ["true", "ok"],
    ["false", "skipped"],
  ])("a condition on previous waits for `%s`", async (command, status) => {
    const box = sandbox();
    box.global({
      hooks: {
        stop: [
          parallel("a", `sleep 0.1; ${command}`),
          parallel("b", "true", { condition: "previous.returnCode == 0" }),
        ],
      },
    });
    expect(statuses(await box.fire("stop")).b).toBe(status);
  });

  test("after a denial, only observers and hooks that read previous run", async () => {
    const box = sandbox();
    const after = [
      { id: "late", command: "true" },
      { id: "audit", command: "true", output: "ignore" },
    ];
    box.global({
      hooks: {
        PreToolUse: [
          { id: "no", command: "exit 2" },
          { id: "then", command: "true", condition: 'previous.decision == "deny"' },
          ...after,
        ],
      },
    });
    expect(statuses(await box.fire("PreToolUse", bash("ls")))).toEqual({
      no: "ok",
      then: "ok",
      late: "skipped",
      audit: "ok",
    });
  });
});

describe("rewrites", () => {
  test("the response does not depend on which hook finishes first", async () => {
    const responses = [];
    for (const order of ["abc", "cba", "bca"]) {
      const box = sandbox();
      const hook = (id, answer) => {
        const before = order[order.indexOf(id) - 1];
        return parallel(id, `${before ? `${WAIT} ${before}; sleep 0.05;` : ""} ${says(answer)}; touch ${id}`);
      };
      box.global({ hooks: { PreToolUse: [hook("a", rewrite("one")), hook("b", rewrite("two")), hook("c", {})] } });
      const response = await box.fire("PreToolUse", bash("ls"));
      responses.push(
        JSON.parse(JSON.stringify(response, (key, value) => (/duration_ms|run_id/.test(key) ? undefined : value))),
      );
    }
    expect(responses[0]).toMatchObject({ ...rewrite("one"), warnings: [{ code: "override-conflict", hook: "b" }] });
    expect(responses).toEqual([responses[0], responses[0], responses[0]]);
  });

  test.each([
    ["a script", BANS],
    [
      "a filter that passed over the first version",
      { critical: true, if: "Bash(echo banned)", answer: { decision: "deny" } },
    ],
  ])("a critical guard judges the final input: %s", async (_, guard) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [guard, { answer: rewrite("echo banned") }] } });
    const response = await box.fire("PreToolUse", bash("echo ok"));
    expect([response.decision, response.hooks.at(-1).recheck]).toEqual(["deny", true]);
  });

  test("an earlier allow lapses, but the rewriting hook's own stands", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [{ answer: { decision: "allow" } }, { answer: rewrite("other") }] } });
    expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("none");
    box.global({ hooks: { PreToolUse: { answer: { decision: "allow", ...rewrite("other") } } } });
    expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("allow");
  });

  test("a critical hook's rewrite cannot be undone by another", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [{ answer: rewrite("safe"), critical: true }, { answer: rewrite("wild") }] } });
    expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("deny");
  });

  test("an override that the event does not take is dropped, or denies if its hook is critical", async () => {
    const box = sandbox();
    box.global({
      hooks: { PreToolUse: says({ model: "x" }), UserPromptSubmit: { command: says({ model: "x" }), critical: true } },
    });
    const response = await box.fire("PreToolUse", bash("ls"));
    expect([response.overrides, codes(response)]).toEqual([{}, ["override-dropped"]]);
    expect((await box.fire("UserPromptSubmit")).decision).toBe("deny");
  });

  test.each([
    ["before_llm_call", { prompt: "p", system_prompt: "s", model: "m", tools: ["Read"] }],
    ["after-tool-call", { tool_response: { stdout: "redacted" } }],
    ["stop", { last_assistant_message: "bye" }],
  ])("%s takes its overrides", async (event, overrides) => {
    const box = sandbox();
    box.global({ hooks: { [event]: says({ overrides }) } });
    expect((await box.fire(event)).overrides).toEqual(overrides);
  });
});

describe("deadlines", () => {
  test("a denial arrives beside a hook that outlasts the deadline", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [parallel("slow", "sleep 300", { timeout: 300 }), parallel("no", "exit 2")] } });
    const response = await box.fire("PreToolUse", bash("ls"), { args: ["--deadline", "1"] });
    expect([response.decision, statuses(response)]).toEqual(["deny", { slow: "timeout", no: "ok" }]);
  });

  test("a hook that has not started by then times out too", async () => {
    const box = sandbox();
    box.global({ hookSettings: { deadline: { Stop: "300ms" } }, hooks: { stop: ["sleep 300", "touch ran"] } });
    expect([statuses(await box.fire("stop")), box.exists("ran")]).toEqual([
      { sleep: "timeout", touch: "timeout" },
      false,
    ]);
  });

  test("a workspace cannot shorten or switch off a global hook", async () => {
    const box = sandbox();
    box.global({ hooks: { sessionStart: "sleep 0.3; echo global" } });
    await box.workspace({
      hookSettings: { deadline: "1ms", defaultTimeout: "1ms", contextBudget: 1, enabled: false },
      hooks: { sessionStart: "echo own" },
    });
    expect(texts(await box.fire("session-start"))).toEqual(["global"]);
  });

  test.each([{ matcher: "^(a+)+$" }, { condition: 'tool_name.matches("^(a+)+$")' }])(
    "a backtracking pattern is cut off: %j",
    async (filter) => {
      const box = sandbox();
      box.global({ hooks: { PreToolUse: { ...filter, command: "true", critical: true } } });
      const response = await box.fire(
        "PreToolUse",
        { tool_name: `${"a".repeat(60)}!` },
        { args: ["--deadline", "500ms"] },
      );
      expect([response.decision, codes(response)]).toEqual(["deny", ["condition"]]);
    },
  );
});

describe("filters", () => {
  const edit = (file_path) => ({ tool_name: "Edit", tool_input: { file_path } });
  test.each([
    [{ matcher: "Edit|Bash" }, bash("ls"), true],
    [{ matcher: "Ba.*" }, bash("ls"), true],
    [{ matcher: "Ba" }, bash("ls"), false],
    [{ matcher: "bash" }, bash("ls"), false],
    [{ matcher: "*" }, {}, true],
    [{ matcher: ".*" }, {}, false],
    [{ files: "**/.env*" }, edit("deep/er/.env.local"), true],
    [{ files: "**/.env*" }, edit("/elsewhere/.env"), true],
    [{ files: "src/*.ts" }, edit("lib/../src/a.ts"), true],
    [{ files: "secret.txt" }, edit("link"), true],
    [{ files: ["src/**", "!**/*.md"] }, edit("src/a.md"), false],
    [{ files: "**" }, bash("ls"), false],
    [{ if: "Bash(git push *)" }, bash("cd x && FOO=1 git push"), true],
    [{ if: "Bash(git push:*)" }, bash("git pushed"), false],
    [{ if: "Bash(git push *)" }, bash('echo "$(git push)"'), true],
    [{ if: "Bash(git push *)" }, bash("echo `git push`"), true],
    [{ if: "Bash(git push * -f)" }, bash("cd x && git push $(git remote) -f"), true],
    [{ if: "Bash(git push *)" }, bash("sudo -u ci timeout 5 /usr/bin/git push"), true],
    [{ if: "Bash(git push *)" }, bash("bash -lc 'cd x; git push'"), true],
    [{ if: "Bash(git push *)" }, bash("echo $(date)"), false],
    [{ if: "Bash(git push *)" }, bash("echo git push"), false],
    [{ if: "Bash(git push *)" }, bash("git commit -m \"$(cat <<'END'\nfix(a): it's done\nEND\n)\""), false],
    [{ if: "Edit(*.ts)" }, edit("src/a.ts"), true],
    [{ if: "Edit(*.ts)" }, bash("ls"), false],
    [{ condition: 'tool_input.command.contains("rm")' }, bash("rm x"), true],
    [{ condition: 'tool_input.command.contains("rm")' }, edit("a"), false],
    [{ condition: "previous.returnCode == 0" }, bash("ls"), false],
    [{ hosts: "codex" }, bash("ls"), false],
    [{ hosts: "codex" }, { host: "codex" }, true],
    [{ hosts: "!codex" }, bash("ls"), true],
    [{ enabled: "false" }, bash("ls"), false],
  ])("%j on %j: %s", async (filter, payload, runs) => {
    const box = sandbox();
    await box.shell("touch secret.txt; ln -s secret.txt link");
    box.global({ hooks: { PreToolUse: { ...filter, answer: { decision: "deny" } } } });
    const response = await box.fire("PreToolUse", payload);
    expect([response.decision, codes(response)]).toEqual([runs ? "deny" : "none", []]);
  });

  test("if leaves a substitution to a hook that can judge it", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { if: "Bash(git push *)", command: "exit 2" } } });
    expect((await box.fire("PreToolUse", bash("$(which git) push"))).decision).toBe("deny");
  });

  test.each([
    [bash("git status"), "allow"],
    [bash("git status 'a;b' \"é c\" 2>&1 && git status -s"), "allow"],
    [bash("git status && rm -r build"), "none"],
    [bash("git status\nrm -r build"), "none"],
    [bash("git status & rm -r build"), "none"],
    [bash("git status # it's\nrm -r build # it's"), "none"],
    [bash('git status "$(rm -r build)"'), "none"],
    [bash("rm -r $(pwd)"), "none"],
    [bash("git status > notes.txt"), "none"],
    [bash("git status x2>&1out"), "none"],
    [bash("sudo git status"), "none"],
    [bash("GIT_DIR=x git status"), "none"],
    [edit("src/a.ts"), "allow"],
    [edit("src/link"), "none"],
  ])("a fixed allow on %j gives %s", async (payload, decision) => {
    const box = sandbox();
    await box.shell("mkdir src; touch secret.txt; ln -s ../secret.txt src/link");
    const answer = { decision: "allow" };
    box.global({
      hooks: {
        PreToolUse: [
          { if: "Bash(git status *)", answer },
          { files: "src/**", answer },
        ],
      },
    });
    expect((await box.fire("PreToolUse", payload)).decision).toBe(decision);
  });

  test("a condition that cannot be evaluated is a failure", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { condition: "tool_name + 1 > 2", command: "true" } } });
    expect(codes(await box.fire("PreToolUse", bash("ls")))).toEqual(["condition"]);
  });
});

test("--dry-run tells what would run and why not, starts nothing and keeps no state", async () => {
  const box = sandbox();
  const file = box.global({
    hooks: {
      PreToolUse: [
        { id: "a", command: "touch ran" },
        { id: "b", matcher: "Write", command: "true" },
        { id: "c", command: "touch ran", async: true },
      ],
    },
  });
  box.write(".hookrunrc", "hooks:\n  PreToolUse: {id: d, command: touch ran}");
  const response = await box.fire("PreToolUse", { ...bash("ls"), session_id: "s" }, { args: ["--dry-run"] });
  expect(response.hooks).toMatchObject([
    { id: "a", status: "planned", step: 0, file, execution: "sequential", timeout_ms: 5000 },
    { id: "b", status: "skipped", reason: "matcher Write does not match" },
    { id: "c", status: "planned", execution: "non-blocking" },
    { id: "d", status: "skipped", reason: "its workspace is not trusted" },
  ]);
  expect([response.dry_run, box.exists("ran"), box.exists(box.state)]).toEqual([true, false, false]);
});
