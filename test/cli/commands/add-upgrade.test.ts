import { load } from "js-yaml";
import { expect, test } from "vitest";
import { bash, sandbox } from "../../support/sandbox.js";

/** A hook as the first release's `add` wrote it, with a key and a file that the user has added. */
const copied = {
  id: "secret-files",
  command: 'exec awk -f ".hookrun/recipes/shell.awk" -f ".hookrun/recipes/secret-files.awk"',
  shell: "sh",
  env: { LC_ALL: "C", SECRET_FILES: ".env .env.* !.env.example\n*.vault\n" },
  execution: "parallel",
  critical: true,
  hosts: "!codex",
};
const yaml = `# Ours.\nhooks:\n  before-tool-call:\n    - ${Object.entries(copied)
  .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
  .join("\n      ")}\n    - "true" # Stays.\n`;

test.each([
  ["config.yaml", yaml],
  ["config.json", { hooks: { "before-tool-call": [copied, "true"] } }],
])("a copied guard in %s keeps running until it is upgraded", async (name, config) => {
  const box = sandbox();
  box.write(".hookrun/recipes/shell.awk", "");
  box.write(".hookrun/recipes/secret-files.awk", 'END { print "The copy ran." > "/dev/stderr"; exit 2 }');
  await box.workspace(config);
  await box.run(["add", "secret-files"]);
  expect((await box.fire("before-tool-call", bash("ls"))).reason).toBe("The copy ran.");
  expect((await box.json(["doctor"])).findings).toContainEqual(
    expect.objectContaining({ level: "warning", fix: "Run `hookrun add secret-files --upgrade`." }),
  );

  expect(await box.json(["add", "secret-files", "--upgrade"])).toMatchObject({ in_force: true });
  const text = box.read(`.hookrun/${name}`);
  const kept = { ...copied, command: undefined, shell: undefined };
  expect(load(text).hooks["before-tool-call"]).toEqual([
    { ...kept, guard: "secret-files", env: { SECRET_FILES: "*.vault" } },
    "true",
  ]);
  if (name === "config.yaml") expect(text).toMatch(/^# Ours\.[^]*# Stays\.\n$/);
  expect(await box.fire("before-tool-call", bash("ls"))).toMatchObject({ decision: "none", warnings: [] });
  expect((await box.fire("before-tool-call", bash("cat a.vault"))).decision).toBe("deny");
});
