import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, codes, sandbox } from "../../support/sandbox.js";

const PLUGINS = {
  script: {
    "hookrun.json": { hooks: { PreToolUse: { command: 'sh "$HOOKRUN_PLUGIN_ROOT/guard.sh"', critical: true } } },
    "guard.sh": "grep -q banned || exit 0; echo Banned. >&2; exit 2",
  },
  module: {
    "index.mjs": `export default (api) => api.on("before-tool-call", ({ tool_input }) =>
      tool_input.command === "banned" ? { decision: "deny", reason: "Banned." } : {}, { critical: true });`,
  },
};

async function withWorktree(files, tree) {
  const box = sandbox();
  box.write(".gitignore", "node_modules\n");
  box.write("pnpm-lock.yaml", "");
  for (const [name, content] of Object.entries(files)) box.write(`node_modules/policy/${name}`, content);
  await box.workspace({ plugins: { entries: { policy: { path: "../node_modules/policy" } } } });
  const git = "git -c user.name=t -c user.email=t@example.com";
  await box.shell(`git init -q && git add . && ${git} commit -qm one && git worktree add -q ${tree}`);
  return { box, fire: (command) => box.fire("PreToolUse", bash(command), { cwd: tree }) };
}

describe.each([
  ["script", "../tree"],
  ["module", "trees/inside"],
])("a package's %s, in the worktree %s that has no node_modules", (kind, tree) => {
  test("runs from the main checkout, under its trust", async () => {
    const { box, fire } = await withWorktree(PLUGINS[kind], tree);
    expect(await fire("banned")).toMatchObject({ reason: "Banned.", warnings: [] });
    expect(await fire("ls")).toMatchObject({ decision: "none", warnings: [] });
    expect((await box.run(["trust"], { cwd: tree })).stdout).toContain("trusted already");

    const [name, code] = Object.entries(PLUGINS[kind]).at(-1);
    box.write(`node_modules/policy/${name}`, `${code}\n`);
    expect(codes(await fire("ls"))).toContain("script-changed");
    await box.run(["trust", "--yes"], { cwd: tree });
    expect(await fire("ls")).toMatchObject({ decision: "none", warnings: [] });
  });

  test("denies with the command that installs it, if the main checkout lacks it too", async () => {
    const { box, fire } = await withWorktree(PLUGINS[kind], tree);
    rmSync(box.path("node_modules"), { recursive: true });
    const response = await fire("ls");
    expect(response).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining(`\`pnpm install\` in ${box.path(tree)}`),
    });
    expect(JSON.stringify(response)).not.toContain("hookrun trust");
  });
});
