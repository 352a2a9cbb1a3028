import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PayloadReader } from "../../../src/protocol/payload-reader.js";
import { fireHere } from "../../support/engine.js";
import { sandbox, says } from "../../support/sandbox.js";

/** For each event, the field that hooks may override, and a value for it that holds this word. */
const SUBJECTS = {
  "before-tool-call": ["tool_input", (word) => ({ command: `echo ${word}` })],
  "after-tool-call": ["tool_response", (word) => word],
  "user-prompt-submit": ["prompt", (word) => word],
};

/** What a hook does once it has read its payload. One with `fails` gives no judgement. */
const BEHAVIOURS = {
  passes: { run: () => "true" },
  allows: { run: () => says({ decision: "allow" }) },
  denies: { run: () => "exit 2" },
  halts: { run: () => says({ continue: false }) },
  rewrites: { run: (overrides) => says({ overrides }) },
  crashes: { run: () => "exit 1", fails: true },
  garbles: { run: () => "echo '{'", fails: true },
  hangs: { run: () => "sleep 30", fails: true, keys: { timeout: "40ms" } },
};

/** Each filter, and whether it matches the call as it would be without a fault. */
const FILTERS = [
  [{}, true],
  [{ matcher: "Bash" }, true],
  [{ if: "Bash(echo *)" }, true],
  [{ runs: "echo" }, true],
  [{ condition: 'tool_name == "Bash"' }, true],
  [{ hosts: ["my-agent"] }, true],
  [{ matcher: "Read" }, false],
  [{ hosts: ["other"] }, false],
  [{ enabled: false }, false],
];

/**
 * Each fault spoils a call before it is fired. It gets the sandbox, the event, the payload, the config's hooks, the request, and a
 * small number. It may be asynchronous, for example to fire an earlier call.
 */
const FAULTS = {
  none() {},
  "no tool name": ({ payload, number }) => (payload.tool_name = [undefined, null, "", " "][number % 4]),
  "a broken tool input": ({ payload, number }) => (payload.tool_input = [undefined, "echo a", [], {}][number % 4]),
  "a refused payload": ({ payload }) => (payload.version = 2),
  "an unreadable payload": ({ request }) => (request.payload = new Error("unreadable")),
  async "a refused payload from a workspace that hookrun was not started in"({
    box,
    event,
    payload,
    hooks,
    request,
    number,
  }) {
    box.global({});
    await box.workspace({ hooks: { [event]: hooks } });
    const json = JSON.stringify({ ...payload, cwd: box.project });
    const withFirst = (field) => `{${field},${json.slice(1)}`;
    const texts = [
      withFirst('"version":2'),
      withFirst('"session_id":[]'),
      withFirst(`"deep":${"[".repeat(201)}${"]".repeat(201)}`),
      withFirst('"broken":tru'),
      json.slice(0, -1),
      json + json,
    ];
    const reader = new PayloadReader();
    reader.push(Buffer.from(texts[number]));
    request.cwd = box.home;
    try {
      request.payload = reader.value();
    } catch (error) {
      request.payload = error;
    }
  },
  async "once, after a call that no hook passed"({ box, event, payload, hooks, number }) {
    const first = ["exit 1", "exit 2", says({ continue: false })][number % 3];
    for (const hook of hooks)
      Object.assign(hook, { once: true, command: `[ -e later ] || { ${first}; exit; }; ${hook.command}` });
    box.global({ hooks: { [event]: hooks } });
    payload.session_id = "s";
    await fireHere(box, event, payload);
    box.write("later", "");
  },
  async "once, while another call is being judged"({ box, event, payload, hooks }) {
    for (const hook of hooks)
      Object.assign(hook, { once: true, command: `[ -z "$FIRST" ] || exec sleep 30; ${hook.command}` });
    box.global({ hooks: { [event]: hooks } });
    payload.session_id = "s";
    const signal = AbortSignal.timeout(300);
    await new Promise((started) =>
      fireHere(box, event, payload, { env: { ...box.env, FIRST: "1" }, signal, onProgress: started }).then(started),
    );
  },
  async "an unreadable config"({ box, number }) {
    await fireHere(box, "session-start", {});
    const folder = `${box.home}/.config/hookrun`;
    const path = number === 5 ? folder : `${folder}/config.json`;
    rmSync(path, { recursive: true });
    if (number < 4) writeFileSync(path, ["", " \n", Buffer.from([0xe9]), "{"][number]);
    else symlinkSync("moved", path);
  },
  "a deadline": ({ request, number }) => (request.deadlineMs = 1 + number * 8),
  "cancelled before the start": ({ request }) => (request.signal = AbortSignal.abort()),
  "cancelled as a hook starts or ends"({ request, number }) {
    const controller = new AbortController();
    request.signal = controller.signal;
    request.onProgress = () => number-- === 0 && setImmediate(() => controller.abort());
  },
};

const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const mostly = (usual, other) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 2 }, other);
const scenarios = fc.record({
  event: oneOf(SUBJECTS),
  fault: mostly(["none"], { arbitrary: oneOf(FAULTS), weight: 4 }),
  number: fc.nat(5),
  hooks: fc.array(
    fc.record({
      critical: fc.boolean(),
      behaviour: mostly(["passes", "rewrites"], { arbitrary: oneOf(BEHAVIOURS), weight: 2 }),
      filter: fc.constantFrom(...FILTERS),
      execution: fc.constantFrom("sequential", "parallel"),
    }),
    { minLength: 1, maxLength: 4 },
  ),
});

test("a critical hook that could have matched has judged the final call, or the call is denied", async () => {
  const ends = { judged: 0, denied: 0 };
  const property = fc.asyncProperty(scenarios, async ({ event, fault, number, hooks: drawn }) => {
    const box = sandbox();
    const [field, valueOf] = SUBJECTS[event];
    const hooks = drawn.map(({ critical, behaviour, filter: [filter], execution }, at) => {
      const { run, keys } = BEHAVIOURS[behaviour];
      const command = `cat >seen-${at}-$$; ${run({ [field]: valueOf(`by${at}`) })}`;
      return { id: `h${at}`, command, critical, execution, ...filter, ...keys };
    });
    const payload = {
      host: "my-agent",
      tool_name: "Bash",
      tool_input: { command: "echo a" },
      [field]: valueOf("first"),
    };
    const request = {};
    box.global({ hooks: { [event]: hooks } });
    await FAULTS[fault]({ box, event, payload, hooks, request, number });
    const response = await fireHere(box, event, payload, request);

    const final = JSON.stringify(response.overrides[field] ?? payload[field]);
    // An objection to a result does not keep it from the model.
    const isStopped = response.decision === "deny" && (field !== "tool_response" || final.includes("is withheld"));
    for (const [at, { critical, behaviour, filter }] of drawn.entries()) {
      const needsTool = ["matcher", "if", "runs", "condition"].some((key) => key in filter[0]);
      if (!critical || !filter[1] || (needsTool && field === "prompt")) continue;
      if (isStopped) {
        ends.denied++;
        continue;
      }
      const seen = readdirSync(box.project)
        .filter((name) => name.startsWith(`seen-${at}-`))
        .map((name) => JSON.stringify(JSON.parse(box.read(name))[field]));
      const hasJudged =
        behaviour === "rewrites"
          ? final === JSON.stringify(valueOf(`by${at}`))
          : seen.includes(final) || (response.decision === "deny" && ["denies", "halts"].includes(behaviour));
      expect(hasJudged && !BEHAVIOURS[behaviour].fails, `h${at} in ${JSON.stringify(response)}`).toBe(true);
      if (["denies", "halts"].includes(behaviour)) expect(response.decision).toBe("deny");
      ends.judged++;
    }
  });
  const { HOOKRUN_FUZZ_RUNS = 200, HOOKRUN_FUZZ_SEED = 1 } = process.env;
  await fc.assert(property, { numRuns: Number(HOOKRUN_FUZZ_RUNS), seed: Number(HOOKRUN_FUZZ_SEED) });
  expect(Math.min(ends.judged, ends.denied)).toBeGreaterThan(10);
}, 300_000);
