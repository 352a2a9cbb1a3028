import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, sandbox, says, statuses, texts } from "../../support/sandbox.js";
import { prompt, runs } from "../../support/session.js";

describe("the cache", () => {
  const COUNTING = { id: "recall", command: "printf . >>runs; wc -c <runs" };

  test("reuses an answer only for the same input, until it is cleared", async () => {
    const box = sandbox();
    box.global({ hookSettings: { cached_ttl: 600 }, hooks: { UserPromptSubmit: COUNTING } });
    expect(texts(await prompt(box, { prompt_id: "1" }))).toEqual(["1"]);
    expect(texts(await prompt(box, { prompt: "other" }))).toEqual(["2"]);
    expect(await prompt(box, { prompt_id: "3" })).toMatchObject({
      context: [{ text: "1" }],
      hooks: [{ status: "cached" }],
    });
    expect((await box.run(["cache", "clear"])).stdout).toContain("2 cached answers");
    expect(texts(await prompt(box))).toEqual(["3"]);
  });

  test("follows cacheKey and cacheTtl", async () => {
    const box = sandbox();
    box.global({
      hooks: {
        UserPromptSubmit: [
          { ...COUNTING, cacheTtl: "1h", cacheKey: "[cwd, host]" },
          { id: "brief", command: "echo x", cacheTtl: "1ms", cacheKey: "cwd" },
        ],
      },
    });
    await prompt(box);
    expect(statuses(await prompt(box, { prompt: "other" }))).toEqual({ recall: "cached", brief: "ok" });
  });

  test.each([
    ["PreToolUse", { command: `printf . >>runs; ${says({ context: "x" })}` }],
    ["UserPromptSubmit", { ...COUNTING, critical: true }],
    ["UserPromptSubmit", { command: `printf . >>runs; ${says({ context: "x", decision: "allow" })}` }],
  ])("never holds %s %j", async (event, hook) => {
    const box = sandbox();
    box.global({ hookSettings: { cached_ttl: 600 }, hooks: { [event]: hook } });
    await box.fire(event, bash("ls"));
    await box.fire(event, bash("ls"));
    expect(runs(box)).toBe(2);
  });

  test("last-good outlives an edit that breaks the script", async () => {
    const box = sandbox();
    const command = box.write("notes.sh", "#!/bin/sh\necho notes");
    box.global({ hooks: { UserPromptSubmit: { command, fallback: "last-good", cacheKey: "cwd" } } });
    await prompt(box);
    box.write("notes.sh", "#!/bin/sh\nexit 1");
    expect((await prompt(box)).context).toMatchObject([{ text: "notes", stale: true }]);
  });

  test("last-good gives the last context, marked stale", async () => {
    const box = sandbox();
    box.global({
      hooks: { UserPromptSubmit: { command: "[ ! -e down ] && echo notes", fallback: "last-good", cacheKey: "cwd" } },
    });
    await prompt(box);
    box.write("down", "");
    expect(await prompt(box)).toMatchObject({
      context: [{ text: "notes", stale: true }],
      warnings: [{ code: "crash" }],
    });
  });
});

describe("a cached answer ends with a change of", () => {
  const hookSettings = { cached_ttl: 600 };
  const own = (hook) => ({ hookSettings, hooks: { UserPromptSubmit: hook } });
  const plugin = (box, path, entry = {}) =>
    box.global({ hookSettings, plugins: { entries: { team: { path: box.path(path), ...entry } } } });
  const moduleSaying = (code, head = "") =>
    `${head}\nexport default (api) => api.on("user-prompt-submit", () => ${code});`;
  const setUps = {
    "its script": (box, word) => (box.global(own("sh say.sh")), box.write("say.sh", `echo ${word}`)),
    "its env": (box, word) => box.global(own({ command: "echo $WORD", env: { WORD: word } })),
    "its module": (box, word) => {
      plugin(box, "team.mjs");
      box.write("team.mjs", moduleSaying("word", `const word = "${word}";`));
    },
    "a JSON file that its module imports": (box, word) => {
      plugin(box, "team.cjs");
      box.write("team.cjs", `module.exports = (api) => api.on("user-prompt-submit", () => require("./word.json"));`);
      box.write("word.json", `"${word}"`);
    },
    "its plugin's config": (box, word) => {
      plugin(box, "team.mjs", { config: { word } });
      box.write("team.mjs", moduleSaying("api.config.word"));
    },
    "its plugin's env": (box, word) => {
      plugin(box, "team.json", { env: { WORD: word } });
      box.write("team.json", { hooks: { UserPromptSubmit: "echo $WORD" } });
    },
    "a file in its plugin's folder, other than by the hook itself": (box, word) => {
      plugin(box, "team");
      box.write("team/hookrun.json", {
        hooks: { UserPromptSubmit: 'cd "$HOOKRUN_PLUGIN_ROOT"; echo >>log; cat notes/word' },
      });
      box.write("team/notes/word", word);
    },
    "a variable in its header": async (box, word) => {
      box.url ??= await echoingServer();
      box.global(own({ url: box.url, headers: { Word: "$WORD" } }));
      box.env.WORD = word;
    },
  };

  async function echoingServer() {
    const server = createServer((request, reply) => reply.end(request.headers.word)).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    return `http://127.0.0.1:${server.address().port}`;
  }

  test.each(Object.entries(setUps))("%s", async (_, setUp) => {
    const box = sandbox();
    for (const word of ["old", "new"]) {
      await setUp(box, word);
      for (const status of ["ok", "cached"])
        expect(await prompt(box)).toMatchObject({ context: [{ text: word }], hooks: [{ status }] });
    }
  });
});
