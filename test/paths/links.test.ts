import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { realPath, spellingsOf } from "../../src/paths/links.js";
import { sandbox } from "../support/sandbox.js";
import { filterOf } from "./support.js";

const ROOT = "p [1] {a,b}*";
const HOME = "h(o|me)";
const FOLDERS = [ROOT, `${ROOT}/docs`, `${ROOT}/docs/(a)`, `${ROOT}/[x-1]`, HOME, `${HOME}/.ssh`, "out\nside"];
const LINKS = ["l", "m n", "!k"];
/** Deeper than the `..` of a path and of the links on its way can climb. Each write is checked against that too. */
const PADDING = "_/".repeat(12);

const step = fc.constantFrom(...LINKS, ...LINKS, "..", "docs", "(a)", "[x-1]", ".");
const last = fc.constantFrom(...LINKS, "new", "new\n*");
const route = fc.tuple(fc.array(step, { maxLength: 2 }), last).map(([steps, name]) => [...steps, name].join("/"));
const folder = fc.constantFrom(...FOLDERS);
const link = fc.record({
  folder,
  name: fc.constantFrom(...LINKS),
  target: fc.oneof(
    fc.record({ from: folder, route: fc.constantFrom("", "", "/dangling", "/l") }),
    fc.record({ route: fc.oneof(route, fc.constantFrom("..", "../docs", "../dangling")) }),
  ),
});

/** The regular files below a folder, found without following a link. */
const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? [path] : [];
  });

function attempt(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** Writes through a path, and finds the file that changed. Undefined if the system refuses the write. */
const landingOf = (top, path, text) =>
  attempt(() => writeFileSync(path, text))
    ? filesIn(top).find((file) => readFileSync(file, "utf8") === text)
    : undefined;

test("a denial covers the file that a write changes, and an approval covers no file outside its glob", () => {
  const box = sandbox();
  const seen = { trees: 0, writes: 0, throughLinks: 0, denied: 0, deniedByLink: 0, approved: 0 };
  const writes = fc.array(fc.tuple(folder, route, fc.boolean()), { minLength: 20 });
  fc.assert(
    fc.property(fc.array(link, { minLength: 10 }), writes, (links, writes) => {
      const top = box.path(`tree-${seen.trees++}`);
      const at = (name) => join(top, PADDING, name);
      for (const name of FOLDERS) mkdirSync(at(name), { recursive: true });
      for (const { folder, name, target } of links)
        attempt(() => symlinkSync((target.from ? at(target.from) : "") + target.route, at(`${folder}/${name}`)));
      symlinkSync(at(HOME), at("home-link"));
      const place = [at(ROOT), `${at("home-link")}/`];
      const rules = Object.entries({
        "**": at(ROOT),
        "docs/**": at(`${ROOT}/docs`),
        "docs/(a)/": at(`${ROOT}/docs/(a)`),
        "[x-1]/**": at(`${ROOT}/[x-1]`),
        "~/.ssh/**": at(`${HOME}/.ssh`),
        "../out\nside/**": at("out\nside"),
        "l/**": at(`${ROOT}/l`),
        "~/m n/**": at(`${HOME}/m n`),
      });
      const staysInside = (path) => [path, resolve(path)].every((one) => realPath(one).startsWith(`${top}/`));

      for (const [folder, route, normalises] of writes) {
        const path = `${at(folder)}/${route}`;
        fc.pre(staysInside(path));
        const changed = landingOf(top, normalises ? resolve(path) : path, `write ${seen.writes++}`);
        if (!changed) continue;
        expect(realPath(normalises ? resolve(path) : path)).toBe(changed);
        if (changed !== resolve(path)) seen.throughLinks++;
        for (const [glob, named] of rules) {
          const isInside = `${changed}/`.startsWith(`${named}/`);
          // The glob's own folder may be a link.
          const isReached = existsSync(named) && `${changed}/`.startsWith(`${realpathSync.native(named)}/`);
          if (isInside || isReached) {
            expect(filterOf([glob], "deny", ...place).matches(path), `deny ${glob} on ${path}`).toBe(true);
            seen[isInside ? "denied" : "deniedByLink"]++;
          }
          if (filterOf([glob], "allow", ...place).matches(path)) {
            expect(isInside, `allow ${glob} on ${path}, which changed ${changed}`).toBe(true);
            seen.approved++;
          }
        }
      }
    }),
    { seed: 17, numRuns: 30, endOnFailure: true },
  );
  for (const [name, count] of Object.entries(seen)) expect(count, name).toBeGreaterThan(20);
});

test("a path is spelt as written, at each link, and where it lands", async () => {
  const box = sandbox();
  await box.shell("mkdir b; ln -s b/second first; ln -s ../missing/third b/second");
  expect(spellingsOf(box.path("first"))).toEqual(["first", "b/second", "missing/third"].map(box.path));
  expect(spellingsOf(box.path("b/plain"))).toEqual([box.path("b/plain")]);
});

test("a loop, a null byte and a path of megabytes all have a real path", async () => {
  const box = sandbox();
  await box.shell("ln -s loop loop; ln -s there here");
  for (const name of ["loop/a", "a\0b", `${"a/".repeat(500_000)}b`])
    expect(realPath(box.path(name))).toBe(box.path(name));
  expect(realPath(`${box.project}/${"a/../".repeat(200_000)}here`)).toBe(box.path("there"));
});
