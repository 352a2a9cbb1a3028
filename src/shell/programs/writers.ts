import { patchedFiles } from "../patch.js";
import { absolute } from "../paths.js";
import { baseName, isKnown, UNKNOWN_OUTPUT } from "../word.js";
import { type Program, type Rows, type Use } from "./program.js";

const RECURSIVE = "-r -R --recursive";

const files = (values: string, does: Program["does"], more: Program = {}): Program => ({
  values,
  filesOnly: true,
  does,
  ...more,
});

/** The sources of `cp`, `mv` and their kin, each with the path at which it ends up. */
export function transfers(use: Use, operands = use.operands): { from: string; to: string }[] {
  const folder = use.program === "rsync" || use.program === "scp" ? undefined : use.value("-t --target-directory");
  const target = folder ?? operands.at(-1) ?? "";
  const sources = folder === undefined ? operands.slice(0, -1) : operands;
  const isFolder = folder !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(target) || use.isFolder(target);
  const goesInside = isFolder && !use.has("-T --no-target-directory");
  return sources.map((from) => ({
    from,
    to: goesInside || /[*?]/.test(baseName(from)) ? `${target}/${baseName(from).replace(/^\.\.$/, ".")}` : target,
  }));
}

function copy(use: Use): string {
  const tree = use.has(`${RECURSIVE} -a --archive`);
  if (use.program === "install" && use.has("-d --directory")) return makeFolders(use);
  for (const { from, to } of transfers(use)) {
    const text = use.textOf(from);
    use.read(from, { tree });
    // What is copied into a folder that exists is merged with what is there.
    use.write(to, { tree: tree && !to.endsWith("/.") });
    use.fill(to, text);
  }
  return "";
}

function move(use: Use): string {
  for (const { from, to } of transfers(use)) {
    const text = use.textOf(from);
    use.read(from);
    use.delete(from, { tree: true });
    use.write(to, { tree: true });
    use.fill(to, text);
  }
  return "";
}

function link(use: Use): string {
  for (const { from, to } of transfers(use, use.operands.length === 1 ? [...use.operands, "."] : use.operands)) {
    // The link is a second way to the file, by a name that no rule knows.
    use.read(from);
    use.write(to);
  }
  return "";
}

function makeFolders(use: Use): string {
  use.write(use.operands, { metadata: true });
  use.operands.forEach((folder) => use.makesFolder(folder));
  return "";
}

function changeMode(use: Use): string {
  // A mode such as -x reads as an option, and then every operand is a file.
  const hasMode =
    use.has("--reference") || (use.program === "chmod" && use.args.some((arg) => /^-[rwxXst]+$/.test(arg)));
  use.write(use.operands.slice(hasMode ? 0 : 1), { metadata: true, tree: use.has("-R --recursive") });
  return "";
}

function mktemp(use: Use): string {
  const [template] = use.operands;
  const inTemporary = template === undefined || use.has("-t -p --tmpdir");
  const folder = use.value("-p --tmpdir") ?? (inTemporary ? (use.variable("TMPDIR") ?? "/tmp") : ".");
  const path = absolute(template ?? "tmp.XXXXXXXXXX", absolute(folder, use.folder));
  if (use.has("-d --directory")) use.makesFolder(path);
  return `${path}\n`;
}

function tee(use: Use): string | undefined {
  for (const file of use.operands) {
    const before = use.has("-a --append") ? use.textOf(file) : "";
    use.write(file);
    use.fill(file, before + (use.input ?? UNKNOWN_OUTPUT));
  }
  return use.input;
}

/** The files that a unified diff changes, if the command gives its text. */
export function applyDiff(use: Use, text: string | undefined, stripped: number): void {
  if (text === undefined || !isKnown(text)) return use.unclear(undefined, "path");
  const pathOf = (name: string) => name.split("/").slice(stripped).join("/");
  for (const [, from = "", to = ""] of text.matchAll(/^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+)/gm)) {
    if (to === "/dev/null") use.delete(pathOf(from));
    else use.write(pathOf(to));
  }
}

function patch(use: Use): void {
  const [target, named] = use.operands;
  const diff = use.value("-i --input") ?? named;
  use.read(named);
  if (use.has("--dry-run --check")) return;
  if (target !== undefined) return use.write(target);
  applyDiff(use, diff === undefined ? use.input : use.textOf(diff), Number(use.value("-p --strip") ?? 0));
}

function applyPatch(use: Use): void {
  const text = use.operands[0] ?? use.input ?? UNKNOWN_OUTPUT;
  const changed = patchedFiles(text);
  if (changed.length === 0) use.unclear(undefined, "path");
  for (const { path, deleted } of changed) use[deleted ? "delete" : "write"](path);
}

/** A formatter, which reads its operands and with one of these options rewrites them. */
const formatter = (rewriting: string, values = ""): Program => ({
  values,
  does: (use) => (use.has(rewriting) ? use.write(use.operands) : use.mention(use.operands)),
});

export const WRITERS: Rows = {
  "cp, gcp, install, ditto": files("-t -S -m -o -g --target-directory --suffix --mode --owner --group", copy),
  "mv, gmv": files("-t -S --target-directory --suffix", move),
  "ln, link": files("-t -S --target-directory --suffix", link),
  "rm, grm": files("", (use) => use.delete(use.operands, { tree: use.has(RECURSIVE) }) ?? ""),
  "rmdir, unlink": files("", (use) => use.delete(use.operands) ?? ""),
  "rimraf, del-cli, trash, trash-put, srm": files("", (use) => use.delete(use.operands, { tree: true })),
  shred: files("-n -s --iterations --size", (use) => use[use.has("-u --remove") ? "delete" : "write"](use.operands)),
  "venv, virtualenv": { values: "-p --python --prompt", does: makeFolders },
  mkdir: files("-m --mode", makeFolders),
  "touch, mkfifo": files("-d -t -r --date --reference", (use) => use.write(use.operands, { metadata: true }) ?? ""),
  "chmod, chown, chgrp": files("--reference --from", changeMode),
  "chattr, chflags": files("", (use) =>
    use.write(
      use.operands.filter((word) => !/^[+=]/.test(word)),
      { metadata: true, tree: use.has("-R") },
    ),
  ),
  setfacl: files("-m -x -M -X --set", (use) => use.write(use.operands, { metadata: true, tree: use.has("-R") })),
  "truncate, fallocate": files("-s -r -l -o --size --reference --length", (use) => use.write(use.operands) ?? ""),
  mktemp: files("-p --suffix", mktemp),
  "tee, sponge": files("", tee),
  dd: files("", (use) => {
    use.read(use.operands.flatMap((word) => (word.startsWith("if=") ? word.slice(3) : [])));
    use.write(use.operands.flatMap((word) => (word.startsWith("of=") ? word.slice(3) : [])));
  }),
  ddrescue: files("", (use) => use.read(use.operands[0]) ?? use.write(use.operands.slice(1))),
  "split, csplit": files("-a -b -l -n -C -f", (use) => {
    use.read(use.operands[0]);
    use.write(`${use.operands[1] ?? "x"}aa`);
  }),
  patch: files("-p -F -B -z --strip", patch, { reads: "-i --input", writes: "-o --output", folder: "-d --directory" }),
  "apply_patch, applypatch": files("", applyPatch),
  "vi, vim, nvim, nano, pico, micro, emacs, ed, ex, hx, sudoedit, dos2unix, unix2dos": {
    values: "-c -u -S --cmd --eval",
    does(use) {
      const named = use.operands.filter((word) => !word.startsWith("+"));
      use.read(named);
      if (!use.has("-R")) use.write(named);
    },
  },
  prettier: formatter("-w --write", "--config --ignore-path --log-level --parser"),
  "eslint, stylelint": formatter("--fix", "-c -f --config --format --ext --rule --max-warnings --ignore-pattern"),
  "gofmt, goimports, shfmt": formatter("-w"),
  "clang-format, autopep8, yapf": formatter("-i --in-place"),
  "black, isort, rustfmt, ruff format": {
    values: "-l --line-length --config --exclude --edition --profile",
    does: (use) => (use.has("--check --check-only --diff") ? use.mention(use.operands) : use.write(use.operands)),
  },
  "cc, gcc, g++, c++, clang, clang++, rustc, pandoc, go build, dot, gpg, age, sops": { writes: "-o --output" },
  "tsc, esbuild, babel, swc, bun build": { writes: "--outDir --outFile --outdir --outfile --out-dir --out-file" },
  openssl: {
    singleDash: true,
    values: "-CAfile -CA -connect -subj",
    reads: "-in -inkey -key -CAkey -signkey",
    writes: "-out -keyout",
    does: () => undefined,
  },
  // These show only the public part of what they are given.
  "openssl x509, openssl verify, openssl crl, openssl s_client": {
    values: "-in -key -cert",
    does: (use) => use.read(use.values("-in -key -cert"), { metadata: true }),
  },
  "ssh-keygen": {
    values: "-t -b -C -N -P -R -F -E -m -f",
    does: (use) => use[use.has("-l -y -F -R -e") ? "mention" : "write"](use.has("-l -R -F") ? [] : use.value("-f")),
  },
};
