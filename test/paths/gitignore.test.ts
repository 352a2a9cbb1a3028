import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { globsOfRule } from "../../src/paths/gitignore.js";
import { sandbox } from "../support/sandbox.js";
import { filterOf } from "./support.js";

const NAMES = ["a", "b", "ab", "_a", ".a", "a.ts", "b.ts", "a b", "(a)", "a+", "$a", "a|b", '"a"', "a\nb", "*", "7"];
/** Braces, groups and a bar between globs are alternatives in a rule, which git does not have. */
const PLAIN = NAMES.filter((name) => !name.includes("\n")).map((name) => name.replace("|", "\\|"));
const WILDCARDS = ["*", "*", "**", "**", "?", "??", "*.ts", "a*", "*b", "**.ts", ".*", "?.*", "\\*", "(*)", '"*'];
const BRACKETS = ["[ab]", "[!a]", "[^_]*", "[!_]*.ts", "[a-c]?", "[[:digit:]]", "a[!.]b", '["]*', "[a]+", "[*]"];

const path = fc.array(fc.constantFrom(...NAMES, "a", "a", "b", "b"), { minLength: 1, maxLength: 4 });
const pattern = fc
  .tuple(
    fc.constantFrom("", "", "/"),
    fc.array(fc.constantFrom(...PLAIN, ...WILDCARDS, ...BRACKETS), {
      minLength: 1,
      maxLength: 3,
    }),
    fc.constantFrom("", "", "", "/", " "),
  )
  .map(([start, names, end]) => start + names.join("/") + end);

test("the path of a rule matches the files that git ignores for it", async () => {
  const box = sandbox();
  await box.shell("git init -q && git config core.ignoreCase false");
  let [trees, ignored] = [0, 0];
  const treeAndPatterns = [fc.array(path, { minLength: 80, maxLength: 80 }), fc.array(pattern, { minLength: 25 })];
  fc.assert(
    fc.property(...treeAndPatterns, (paths, patterns) => {
      const root = box.path(`tree-${trees++}`);
      const joined = [...new Set(paths.map((names) => names.join("/")))];
      const files = joined.filter((file) => !joined.some((other) => other.startsWith(`${file}/`)));
      for (const file of files) box.write(join(root, file), "");
      for (const pattern of patterns) {
        writeFileSync(join(root, ".gitignore"), `${pattern}\n`);
        const input = files.map((file) => `${file}\0`).join("");
        const git = spawnSync("git", ["check-ignore", "--no-index", "--stdin", "-z"], {
          cwd: root,
          env: box.env,
          input,
        });
        expect(String(git.stderr)).toBe("");
        const expected = String(git.stdout).split("\0").slice(0, -1);
        ignored += expected.length;
        for (const decision of ["deny", "allow"]) {
          const filter = filterOf(globsOfRule(pattern), decision, root);
          const matched = files.filter((file) => filter.matches(join(root, file)));
          expect(matched, `${decision} on ${pattern}`).toEqual(expected);
        }
      }
    }),
    { seed: 17, numRuns: 8, endOnFailure: true },
  );
  expect(ignored).toBeGreaterThan(500);
});
