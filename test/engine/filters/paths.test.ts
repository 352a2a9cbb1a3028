import { describe, expect, test } from "vitest";
import { filterOf } from "../../paths/support.js";
import { codes, sandbox } from "../../support/sandbox.js";

const write = (file_path) => ({ tool_name: "Write", tool_input: { file_path } });
const fetchOf = (url) => ({ tool_name: "WebFetch", tool_input: { url } });

/** Whether a global hook with this filter and a fixed decision matches a call. */
async function matches(box, filter, decision, payload, options = {}) {
  box.global({ hooks: { PreToolUse: { ...filter, answer: { decision } } } });
  const response = await box.fire("PreToolUse", payload, options);
  expect(codes(response)).toEqual([]);
  return response.decision === decision;
}

describe("an approval", () => {
  test.each([
    [{ if: "Edit(./**)" }, "~/.bashrc", false],
    [{ if: "Edit(./**)" }, "src/a.ts", true],
    [{ if: "Edit(*.json)" }, "~/.config/hookrun/config.json", false],
    [{ if: "Edit(*.json)" }, "deep/a.json", true],
    [{ files: "**" }, "~/.bashrc", false],
    [{ files: "**" }, "../project-2/a", false],
    [{ files: "!secrets/**" }, "~/.bashrc", false],
    [{ files: "!secrets/**" }, "a", true],
    [{ files: "../shared/**" }, "../shared/a", true],
    [{ files: "~/notes/**" }, "~/notes/a", true],
    [{ files: "docs/**" }, "docs/dangling", false],
    [{ files: "docs/**" }, "docs/home/../a", false],
    [{ files: "out/**" }, "out/.bashrc", false],
    [{ files: ["**", "!private/**"] }, "vault/a", false],
    [{ files: "app/(admin)/**" }, "app/admin/a", false],
    [{ files: "app/[...slug]/**" }, "app/s/a", false],
    [{ files: "src/!(*.{js,ts})" }, "src/a.ts", false],
    [{ files: "!(test)/**" }, "test/a", false],
  ])("%j on %s: %s", async (filter, file, expected) => {
    const box = sandbox();
    await box.shell(
      "mkdir docs vault; ln -s ~/.bash_profile docs/dangling; ln -s ~ docs/home; ln -s ~ out; ln -s vault private",
    );
    expect(await matches(box, filter, "allow", write(file))).toBe(expected);
  });
});

describe("a denial", () => {
  test.each([
    [{ files: "~/.aws/**" }, "~/.aws/credentials", true],
    [{ files: "~/.aws/**" }, "~/dotfiles/aws/credentials", true],
    [{ files: "~/.aws/**" }, "~/dotfiles/vimrc", false],
    [{ files: "**/.aws/**" }, "~/.aws/credentials", true],
    [{ files: "{~/.ssh,~/.aws}/**" }, "~/dotfiles/aws/credentials", true],
    [{ files: ["~/.aws/**", "!~/.aws/config"] }, "~/.aws/config", false],
    [{ if: "Edit(~/.aws)" }, "~/dotfiles/aws/credentials", true],
    [{ files: "secrets/**" }, "link", true],
    [{ files: "secrets/**" }, "inner/../new", true],
    [{ files: ["secrets/**", "!secrets/public"] }, "secrets/key", true],
    [{ files: ["**/*.ts", "!src/**"] }, "../door/src/a.ts", false],
    [{ files: "**/*.pem" }, "/else\nwhere/a.pem", true],
    [{ files: "app/(admin)/**" }, "app/(admin)/page.tsx", true],
    [{ files: "app/[...slug]/**" }, "app/[...slug]/page.tsx", true],
    [{ files: "app/[user-id]/**" }, "app/[user-id]/page.tsx", true],
    [{ files: "**/(shop)/[[...all]]/[item-id].*" }, "app/(shop)/[[...all]]/[item-id].tsx", true],
    [{ files: "{{name}}/{a,b}/*" }, "{{name}}/{a,b}/c", true],
    [{ if: "Edit(app/(admin)/**)" }, "app/(admin)/page.tsx", true],
    [{ files: "src/[!_]*.ts" }, "src/a.ts", true],
    [{ files: "src/[!_]*.ts" }, "src/_a.ts", false],
    [{ files: "../shared/**" }, "../shared/a", true],
    [{ if: "Edit(secrets)" }, "secrets/a", true],
    [{ if: "Edit(/secrets)" }, "secrets/a", true],
    [{ if: "Edit(/secrets)" }, "pkg/secrets/a", false],
    [{ if: "Edit(secrets/)" }, "pkg/secrets/a", true],
    [{ if: "Edit(secrets/)" }, "pkg/secrets", false],
    [{ if: "Edit(project)" }, "../door/a", false],
    [{ if: "Edit(//etc/**)" }, "/etc/hosts", true],
    [{ if: "Edit(./**)" }, "~/.bashrc", false],
    [{ if: "Edit(*.{pem,key})" }, "~/a.key", true],
  ])("%j on %j: %s", async (filter, file, expected) => {
    const box = sandbox();
    await box.shell(`mkdir -p ~/dotfiles/aws secrets/inner; ln -s dotfiles/aws ~/.aws; ln -s project ../door
      ln -s secrets/new link; ln -s secrets/inner inner; ln -s key secrets/public`);
    expect(await matches(box, filter, "deny", write(file))).toBe(expected);
  });

  test.each(["home/", "linked", "odd [1] (x) {a,b}"])("on ~/.aws/** holds where HOME is %s", async (name) => {
    const box = sandbox();
    await box.shell("ln -s home ../linked");
    const env = { HOME: `${box.base}/${name}`, XDG_CONFIG_HOME: `${box.home}/.config` };
    const file = `${env.HOME}/.aws/credentials`;
    expect(await matches(box, { files: "~/.aws/**" }, "deny", write(file), { env })).toBe(true);
  });

  test.each(["bin/ls", "usr/bin/ls"])("on an absolute folder that is a link holds for %s", async (file) => {
    const box = sandbox();
    await box.shell("mkdir -p usr/bin; ln -s usr/bin bin");
    expect(await matches(box, { files: `${box.project}/bin/**` }, "deny", write(file))).toBe(true);
  });

  test("holds with the root at the top of the disk", async () => {
    expect(await matches(sandbox(), { files: "srv/**" }, "deny", { ...write("/srv/a"), cwd: "/" })).toBe(true);
  });

  test("judges a path of 30,000 names", async () => {
    const file = `${"a/".repeat(30_000)}c`;
    expect(await matches(sandbox(), { files: ["**/a/**/a/**/b", "**/c"] }, "deny", write(file))).toBe(true);
  });
});

test.each([
  ["**/*.{pem,key}", "a/b.key", "a/b.pub"],
  ["{src/a,lib}/**", "src/a/b", "src/b"],
  ["@(src/a|lib)/**", "src/a/b", "src/b"],
  ["src/(a|b)/*", "src/a/c", "src/c/c"],
  ["src/**|lib/**", "lib/a", "test/a"],
  ["src/!(*.test).ts", "src/a.ts", "src/a.test.ts"],
  ["**/*.ts(x)?", "a.tsx", "a.js"],
  ["v[0-9]+/*", "v12/a", "v/a"],
  ["log{1..3}", "log2", "log4"],
  ["app/\\[id\\].ts", "app/[id].ts", "app/i.ts"],
  ["./dist/", "dist/a/b", "src/dist/a"],
  ["dist/**", "dist", "distant"],
  ["**.ts", "src/a.ts", "src/a.js"],
  ["packages/*/**", "packages/a/b", "packages/README.md"],
  ["a|b/**", "a|b/c", "b/c"],
  ["?.txt", "😀.txt", "ab.txt"],
])("%s matches %s, and not %s", (glob, file, other) => {
  for (const decision of ["deny", "allow"]) {
    const filter = filterOf([glob], decision, "/nonexistent");
    expect([file, other].map((name) => filter.matches(`/nonexistent/${name}`))).toEqual([true, false]);
  }
});

test.each([
  ["dist/**", "dist", true],
  ["dist/**", "..", true],
  ["dist/**", "dist/a", false],
  ["dist/**", "src", false],
  ["{dist,build}/*.js", "build", true],
  ["config/prod.yaml", "config", true],
  ["app/[id]/**", "app/[id]", true],
  ["linked/**", "app", true],
  ["~/.ssh/**", "../home", true],
  ["**/dist/**", ".", false],
  ["*.pem", ".", false],
  ["!dist/**", "dist", false],
])("the fixed part of %s lies in the folder %s: %s", async (glob, folder, expected) => {
  const box = sandbox();
  await box.shell("mkdir -p 'app/[id]'; ln -s 'app/[id]' linked");
  expect(filterOf([glob], "deny", box.project, box.home).matchesInside(box.path(folder))).toBe(expected);
});

describe("validate", () => {
  test.each([
    [{ files: "**/*.{pem,key" }, /"\*\*\/\*\.\{pem,key", which never closes its \{/, 1],
    [{ files: ["src/**", "!@(a|b"] }, /never closes its \(/, 1],
    [{ files: "!" }, /is empty/, 1],
    [{ files: "*/../a" }, /after a wildcard/, 1],
    [{ if: "Edit(*.{pem,key)" }, /never closes its \{/, 1],
    [{ files: "src/[a-z.ts" }, /unclosed \[/, 0],
    [{ if: "WebFetch(domain:https://example.com)" }, /only the host/, 0],
    [{ files: ["app/(admin)/[[...all]]/**", "\\{a", "[{]"], if: "WebFetch(domain:*.a.test)" }, /No problems/, 0],
  ])("on %j says %s", async (filter, message, exitCode) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { ...filter, command: "true" } } });
    expect(await box.run(["validate"], { env: { COLUMNS: "500" } })).toMatchObject({
      stdout: expect.stringMatching(message),
      exitCode,
    });
  });

  test("a critical hook with a malformed glob still denies", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { files: "**/*.{pem,key", command: "exit 2", critical: true } } });
    expect((await box.fire("PreToolUse", write("a.pem"))).decision).toBe("deny");
  });
});

test.each([
  ["deny", "example.com", "https://example.com./", true],
  ["deny", "Example.com", "https://example.com/", true],
  ["deny", "example.com.", "https://user@EXAMPLE.com:8443/", true],
  ["deny", "example.com", "https://api.example.com/", false],
  ["deny", "*.bücher.test", "https://a.b.xn--bcher-kva.test/", true],
  ["deny", "*.example.com", "https://example.com/", false],
  ["deny", "*", "https://a.example.com/", true],
  ["allow", "example.*", "https://example.test/", true],
  ["allow", "example.*", "https://example.other.test/", false],
  ["allow", "api-*.example.com", "https://api-a.b.example.com/", false],
  ["allow", "example.com/docs", "https://example.com/other", false],
])("%s on the domain %s, for %s: %s", async (decision, domain, url, expected) => {
  expect(await matches(sandbox(), { if: `WebFetch(domain:${domain})` }, decision, fetchOf(url))).toBe(expected);
});
