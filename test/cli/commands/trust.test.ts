import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, sandbox } from "../../support/sandbox.js";

async function guarded() {
  const box = sandbox();
  box.write("g.sh", "# guard\nexit 0\n");
  await box.workspace({ hooks: { PreToolUse: { runs: "git", command: "sh g.sh", critical: true } } });
  return box;
}
const review = async (box) => (await box.run(["trust"])).stdout;
const forgetTexts = (box) => rmSync(join(box.state, "scripts"), { recursive: true });

test("a changed critical script denies only its own calls, advises trust, and is shown as a diff", async () => {
  const box = await guarded();
  box.write("g.sh", "# guard\nexit 2 \u001b[2K\r\n");
  const { decision, messages } = await box.fire("PreToolUse", bash("git status"));
  expect([decision, messages]).toEqual(["deny", [expect.stringContaining("`hookrun trust`")]]);
  expect(messages.join()).not.toContain("disable");
  expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("none");
  expect(await review(box)).toContain("  g.sh\n     # guard\n    -exit 0\n    +exit 2 \\u001b[2K\\u000d\n");
});

test.each([Buffer.from([0x7f, 0, 0xff]), "#".repeat(300_000)])(
  "a binary or large script is not shown",
  async (content) => {
    const box = await guarded();
    box.write("g.sh", content);
    expect(await review(box)).toContain("g.sh (binary or over 256 KiB, so it is not shown)");
  },
);

test("without a kept text, trust says so", async () => {
  const box = await guarded();
  forgetTexts(box);
  expect((await box.fire("PreToolUse", bash("git status"))).decision).toBe("none");
  box.write("g.sh", "exit 2\n");
  expect(await review(box)).toMatch(/no earlier text is kept.*\n +\+exit 2/);
});

test("without a kept text, the approved one is found in git, and no other", async () => {
  const box = await guarded();
  forgetTexts(box);
  const commit = "git add . && git -c user.name=t -c user.email=t@example.com commit -qm a";
  await box.shell(`git init -q && ${commit} && echo 'exit 1' >g.sh && ${commit} && echo 'exit 2' >g.sh && ${commit}`);
  expect(await review(box)).toContain("-# guard\n    -exit 0\n    +exit 2");
});

test("untrust forgets the texts", async () => {
  const box = await guarded();
  await box.run(["untrust"]);
  const folder = join(box.state, "scripts");
  expect(existsSync(folder) && readdirSync(folder)).toEqual([]);
});
