import { describe, expect, test } from "vitest";
import { codes, sandbox } from "../../support/sandbox.js";

const GIT = "git -c user.name=t -c user.email=t@example.test -c protocol.file.allow=always";
const COMMIT = `${GIT} commit -qm one --allow-empty`;
const SUBMODULE = `git init -q ../library && (cd ../library && ${COMMIT}) && git init -q && ${GIT} submodule -q add ../library vendor`;
const TREE = ".claude/worktrees/x";

const rule = (files, decision = "deny") => ({ hooks: { PreToolUse: { files, answer: { decision } } } });
const run = async (box, script) => expect(await box.shell(script)).toMatchObject({ exitCode: 0 });
const fireWrite = (box, cwd, file) =>
  box.fire("PreToolUse", { tool_name: "Write", tool_input: { file_path: box.path(file) } }, { cwd });

async function decisionOn(box, cwd, file) {
  const response = await fireWrite(box, cwd, file);
  expect(codes(response)).toEqual([]);
  return response.decision;
}

describe.each(["committed", "uncommitted", "global"])("a %s rule, with worktrees", (kind) => {
  async function project(config) {
    const box = sandbox();
    await (kind === "global" ? box.global(config) : box.workspace(config));
    const add = kind === "committed" ? "git add ." : "true";
    await run(box, `git init -q && ${add} && ${COMMIT} && git worktree add -q ${TREE} && git worktree add -q ../y`);
    return box;
  }

  test("denies its files in every checkout, from every checkout", async () => {
    const box = await project(rule("secrets/**"));
    for (const cwd of [".", TREE, "../y"]) {
      for (const top of [".", TREE, "../y"])
        expect(await decisionOn(box, cwd, `${top}/secrets/a`), `${top} from ${cwd}`).toBe("deny");
    }
    expect(await decisionOn(box, TREE, "src/secrets/a")).toBe("none");
  });

  test("keeps its exceptions there, and does not take a worktree for the folder that holds it", async () => {
    const box = await project(rule([".claude/**", "**/*.pem", "!fixtures/**"]));
    expect(await decisionOn(box, TREE, `${TREE}/src/a`)).toBe("none");
    expect(await decisionOn(box, TREE, "fixtures/a.pem")).toBe("none");
    expect(await decisionOn(box, TREE, ".claude/settings.json")).toBe("deny");
  });

  test("approves only in the checkout where the agent works", async () => {
    const box = await project(rule("docs/**", "allow"));
    expect(await decisionOn(box, TREE, `${TREE}/docs/a`)).toBe("allow");
    expect(await decisionOn(box, TREE, "docs/a")).toBe("none");
  });
});

test("the rule of a workspace below the top holds for the same folder of another worktree", async () => {
  const box = sandbox();
  await box.workspace(rule("secrets/**"), "pkg");
  await run(box, `git init -q && ${COMMIT} && git worktree add -q ../y`);
  expect(await decisionOn(box, "pkg", "../y/pkg/secrets/a")).toBe("deny");
  expect(await decisionOn(box, "pkg", "../y/secrets/a")).toBe("none");
});

describe("a global rule", () => {
  test.each(["vendor", "..", "../library"])("holds from the folder %s", async (cwd) => {
    const box = sandbox();
    box.global(rule(["vendor/**", "!README.md"]));
    await run(box, SUBMODULE);
    expect(await decisionOn(box, cwd, "vendor/README.md")).toBe("deny");
    expect(await decisionOn(box, cwd, "src/a")).toBe("none");
  });

  test("does not start anew in a submodule of the open project", async () => {
    const box = sandbox();
    box.global(rule("src/**"));
    await run(box, SUBMODULE);
    expect(await decisionOn(box, ".", "vendor/src/a")).toBe("none");
  });

  test("does not start from a home folder that is under git", async () => {
    const box = sandbox();
    box.global(rule("src/**"));
    await run(box, "git init -q ~ && git init -q ~/src/app");
    expect(await decisionOn(box, "../home/src/app", "../home/src/app/README.md")).toBe("none");
  });
});

describe.each([
  ["a submodule", "vendor", SUBMODULE],
  ["a repository with a separate git folder", ".", `git init -q --separate-git-dir ../store && ${COMMIT}`],
])("a worktree of %s", (_, main, setUp) => {
  async function project() {
    const box = sandbox();
    await run(box, `${setUp} && git -C ${main} worktree add -q '${box.path("../tree")}'`);
    return box;
  }

  test("uses the main checkout's uncommitted config", async () => {
    const box = await project();
    await box.workspace(rule("secrets/**"), main);
    expect(await decisionOn(box, "../tree", "../tree/secrets/a")).toBe("deny");
    expect(await decisionOn(box, "../tree", `${main}/secrets/a`)).toBe("deny");
    expect(await decisionOn(box, main, "../tree/secrets/a")).toBe("deny");
  });

  test("keeps trust that is stored under the name of its git folder", async () => {
    const box = await project();
    // With the main checkout out of sight, the git folder is all that names the worktree.
    await run(box, `mv ${main}/.git ../hidden`);
    await box.workspace(rule("secrets/**"), "../tree");
    await run(box, `mv ../hidden ${main}/.git`);
    await box.workspace(rule("other/**"), main);
    expect(await decisionOn(box, "../tree", "../tree/secrets/a")).toBe("deny");
  });
});

test("a repository gains no trust by naming a trusted folder as its checkout", async () => {
  const box = sandbox();
  await box.workspace(rule("secrets/**"));
  await run(
    box,
    `git init -q && git init -q --separate-git-dir ../store ../other && cd ../other && ${COMMIT} &&
     git worktree add -q ../tree && cp -r ../project/.hookrun ../tree && git config core.worktree '${box.project}'`,
  );
  expect(codes(await fireWrite(box, "../tree", "../tree/secrets/a"))).toEqual(["untrusted"]);
});
