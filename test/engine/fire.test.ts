import fc from "fast-check";
import { expect, test } from "vitest";
import { fireHere } from "../support/engine.js";
import { bash, sandbox, says } from "../support/sandbox.js";

const SEEDED = { seed: 20_261_225 };
const word = fc.constantFrom("one", "two", "three");
const answer = fc.record(
  {
    decision: fc.constantFrom("allow", "ask", "deny"),
    reason: word,
    context: word,
    summary: word,
    data: word,
    message: word,
    overrides: fc.oneof(
      fc.record({ tool_input: fc.record({ command: word }) }),
      fc.record({ prompt: word, system_prompt_append: word }),
    ),
  },
  { requiredKeys: [] },
);
const hook = fc.record({
  answer,
  execution: fc.constantFrom("parallel", "parallel", "sequential"),
  critical: fc.boolean(),
});
const event = fc.constantFrom("before-tool-call", "user-prompt-submit", "after-tool-call", "stop");
const withoutTimes = (response) =>
  JSON.stringify(response, (key, value) => (key === "run_id" || key === "duration_ms" ? undefined : value));

test("the response is independent of the order in which hooks finish", async () => {
  const box = sandbox();
  const racer = fc.record({
    hook,
    exit: fc.constantFrom(0, 0, 0, 1, 2),
    delays: fc.tuple(fc.nat(4), fc.nat(4)),
    waits: fc.boolean(),
  });
  const property = fc.asyncProperty(event, fc.array(racer, { minLength: 2, maxLength: 5 }), async (name, racers) => {
    const responses = [];
    for (const round of [0, 1]) {
      const hooks = racers.map(({ hook: { answer, ...keys }, exit, delays, waits }, index) => ({
        ...keys,
        id: `h${index}`,
        command: `sleep 0.0${delays[round]}; ${says(answer)}; exit ${exit}`,
        condition: waits ? "previous.returnCode == 0" : undefined,
      }));
      box.global({ hooks: { [name]: hooks } });
      responses.push(withoutTimes(await fireHere(box, name, bash("ls"))));
    }
    expect(responses[0]).toBe(responses[1]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 30 });
});

test("adding a hook never weakens a denial, nor removes context that was given", async () => {
  const box = sandbox();
  const property = fc.asyncProperty(
    event,
    fc.array(hook, { maxLength: 5 }),
    hook,
    fc.nat(5),
    async (name, given, added, at) => {
      const hooks = given.map((keys, index) => ({ ...keys, id: `h${index}` }));
      const respond = (list) => (box.global({ hooks: { [name]: list } }), fireHere(box, name, bash("ls")));
      const before = await respond(hooks);
      const after = await respond(hooks.toSpliced(at, 0, { ...added, id: "added" }));
      // A denial for losing a critical hook's rewrite is rightly lifted by a hook that restores that rewrite.
      if (before.decision === "deny" && !before.hooks.some(({ recheck }) => recheck))
        expect(after.decision).toBe("deny");
      const skipped = after.hooks.filter(({ status }) => status === "skipped").map(({ id }) => id);
      expect(after.context).toEqual(
        expect.arrayContaining(before.context.filter(({ hook }) => !skipped.includes(hook))),
      );
      if (at >= hooks.length) expect(after.context).toEqual(expect.arrayContaining(before.context));
    },
  );
  await fc.assert(property, { ...SEEDED, numRuns: 200 });
});

test("any output of a hook gives a valid response", async () => {
  const box = sandbox();
  const keys = [
    "decision",
    "reason",
    "halt",
    "continue",
    "context",
    "overrides",
    "tool_input",
    "tools",
    "data",
    "message",
    "summary",
    "hookSpecificOutput",
    "__proto__",
  ];
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("deny", "allow", true, false), answer);
  const json = fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 4 }).map((object) => JSON.stringify(object));
  const output = fc.oneof(
    { arbitrary: json, weight: 4 },
    fc.json(),
    fc
      .tuple(fc.string(), json, fc.nat(40))
      .map(([noise, text, cut]) => `${noise}\n${text.slice(0, text.length - cut)}`),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );
  const mode = fc.constantFrom("auto", "auto", "context", "check", "ignore");
  const property = fc.asyncProperty(
    event,
    output,
    mode,
    fc.constantFrom(0, 0, 1, 2),
    async (name, printed, output, exit) => {
      box.write("printed", printed);
      box.global({ hooks: { [name]: { command: `cat printed; cat printed >&2; exit ${exit}`, output } } });
      expect((await fireHere(box, name, bash("ls"))).error).toBeUndefined();
    },
  );
  await fc.assert(property, { ...SEEDED, numRuns: 250 });
});
