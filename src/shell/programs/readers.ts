import { posix } from "node:path";
import { absolute } from "../paths.js";
import { baseName, fromOutside, isKnown, unknown, UNKNOWN_OUTPUT } from "../word.js";
import { readForeignCode } from "./foreign-code.js";
import { nothing, type Program, type Rows, type Use } from "./program.js";

const filesOf = (operands: readonly string[]): string[] => operands.filter((operand) => operand !== "-");

const reader = (values = "", more: Program = {}): Program => ({
  values,
  filesOnly: true,
  does: (use) => use.read(filesOf(use.operands)),
  ...more,
});

/** A program that prints some of the lines that it is given. All of them are taken to pass. */
const lineFilter = (values: string, more: Program = {}): Program =>
  reader(values, {
    does(use) {
      use.read(filesOf(use.operands));
      return use.operands.length === 0 && !use.has("-c") ? use.input : undefined;
    },
    ...more,
  });

/** The operands after the pattern or program, which is the first unless an option gave it. */
const afterPattern = (use: Use, options: string): string[] => filesOf(use.operands.slice(use.has(options) ? 0 : 1));

function search(use: Use): string | undefined {
  if (use.has("--files --type-list")) return undefined;
  const named = afterPattern(use, "-e -f --regexp --file");
  const isGrep = use.program.endsWith("grep");
  // The others search a folder too, but leave out hidden and ignored files.
  const tree = isGrep ? use.has("-r -R --recursive") : use.has("-u --hidden --no-ignore");
  const paths = named.length === 0 && (tree || (!isGrep && use.input === undefined)) ? ["."] : named;
  const globs = use.values("--include -g --glob --iglob").filter((glob) => !glob.startsWith("!"));
  use.read(paths, { tree: tree && globs.length === 0 });
  use.read(paths.flatMap((path) => globs.map((glob) => `${path}/**/${glob}`)));
  if (paths.length === 0) return use.has("-o -c -l -q") ? undefined : use.input;
  return use.has("-l --files-with-matches") ? paths.map((path) => `${path}/**/?*\n`).join("") : undefined;
}

function sed(use: Use): void {
  const inPlace = use.args.findIndex((arg) => /^(-[a-zA-Z]*i|--in-place)/.test(arg));
  // On macOS, -i takes the backup's suffix as a word of its own.
  const operands = use.operands.filter(
    (word) => word !== "" && (word !== use.args[inPlace + 1] || !/^\.\w+$/.test(word)),
  );
  const hasScript = use.has("-e -f --expression --file");
  const files = filesOf(operands.slice(hasScript ? 0 : 1));
  use.read(files);
  if (use.has("-i --in-place")) use.write(files);
  use.values("-f --file").forEach((file) => use.runsFile(file));
  for (const script of hasScript ? use.values("-e --expression") : operands.slice(0, 1)) {
    const [, letter, rest = ""] =
      /(?:^|[;\n{])[\d,$ ]*([erw]) (.+)/.exec(script) ?? /\/[gIp\d]*(w) (\S+)$/.exec(script) ?? [];
    if (letter === "e") use.runCode(rest);
    else if (letter) use[letter === "r" ? "read" : "write"](rest);
    else if (/^e$|^s\/.*\/.*\/g?e$/.test(script.slice(0, 1000))) use.unclear();
  }
}

function awk(use: Use): void {
  const files = afterPattern(use, "-f --file").filter((word) => !/^\w+=/.test(word));
  use.read(files);
  if (use.value("-i --include") === "inplace") use.write(files);
  use.values("-f --file").forEach((file) => use.runsFile(file));
  if (!use.has("-f --file")) readForeignCode(use.operands[0] ?? "", "awk", use);
}

function query(use: Use): void {
  // These options take a name and then a value, which is among the operands.
  use.read(use.args.filter((_, at) => /^--(rawfile|slurpfile)$/.test(use.args[at - 2] ?? "")));
  const named = new Set(use.args.filter((_, at) => /^--(arg|argjson|rawfile|slurpfile)$/.test(use.args[at - 2] ?? "")));
  const operands = use.operands.filter((word) => !named.has(word) && !/^(e|eval|ea|eval-all)$/.test(word));
  const isFromFile = use.has("-f --from-file");
  if (isFromFile && operands[0] !== undefined) use.runsFile(operands[0]);
  const files = filesOf(
    operands.slice(isFromFile || (use.program === "yq" && /^[^.].*\.ya?ml$/.test(operands[0] ?? "")) ? 0 : 1),
  );
  use.read(files);
  if (use.program === "yq" && use.has("-i --inplace --in-place")) use.write(files);
}

function decode(use: Use): string | undefined {
  use.read(filesOf(use.operands));
  const { input } = use;
  if (use.operands.length > 0 || input === undefined || !isKnown(input)) return undefined;
  return use.has("-d -D --decode") ? fromOutside(Buffer.from(input, "base64").toString()) : undefined;
}

const lines = (use: Use, change: (word: string) => string): string =>
  use.operands.map((word) => `${change(word)}\n`).join("");

export const READERS: Rows = {
  "cat, gcat": reader("", {
    does(use) {
      use.read(filesOf(use.operands));
      const texts = (use.operands.length > 0 ? use.operands : ["-"]).map((file) =>
        file === "-" ? (use.input ?? UNKNOWN_OUTPUT) : use.textOf(file),
      );
      return use.has("-n -b -A -e -t -v") ? undefined : texts.join("");
    },
  }),
  "tac, rev, less, more, most, wc, cmp, comm, strings, hexdump, hd, base32, expand, unexpand, file, view": reader(),
  "md5sum, md5, shasum, sha1sum, sha256sum, sha512sum, b2sum, cksum": reader("-a"),
  "zcat, bzcat, xzcat, zless": reader(),
  "bat, batcat": reader("-l -r -H --language --line-range --style --theme --paging"),
  "fold, fmt, pr, column": reader("-w"),
  "nl, od": reader("-w -s -t -A -N -j"),
  cut: reader("-d -f -c -b --delimiter --fields"),
  "paste, join": reader("-d -t -1 -2 -o -a -e -j -v"),
  "head, tail": lineFilter("-n -c -s --lines --bytes --pid"),
  "sort, shuf": lineFilter("-k -t -S -T --key --field-separator", {
    writes: "-o --output",
    settings: "--compress-program",
  }),
  "uniq, xxd": reader("-f -s -w -g -l", {
    does(use) {
      use.read(filesOf(use.operands.slice(0, 1)));
      use.write(use.operands.slice(1));
      return use.program === "uniq" && use.operands.length === 0 && !use.has("-c") ? use.input : undefined;
    },
  }),
  iconv: reader("-f -t --from-code --to-code", { writes: "-o --output" }),
  "diff, colordiff, sdiff, vimdiff": reader("-U -C -x -I -W --exclude --label", {
    does: (use) => use.read(filesOf(use.operands), { tree: use.has("-r --recursive") }),
  }),
  base64: reader("-w -b --wrap", { reads: "-i --input", writes: "-o --output", does: decode }),
  "grep, egrep, fgrep, zgrep, ggrep": reader(
    "-e -A -B -C -m -d -D --regexp --include --exclude --exclude-dir --max-count --context --label",
    { reads: "-f --file", does: search },
  ),
  "rg, ag, ack": reader(
    "-e -A -B -C -m -g -t -T -r -j -M -d -E -G --regexp --glob --iglob --type --type-not --max-count --context " +
      "--replace --max-depth --sort --color --ignore --ignore-dir --pre",
    {
      reads: "-f --file",
      does(use) {
        for (const program of use.values("--pre")) use.run([program, unknown("{}")]);
        return search(use);
      },
    },
  ),
  "sed, gsed": reader("-e -l --expression", { reads: "-f --file", does: sed }),
  "awk, gawk, mawk, nawk": { values: "-F -v -i --include", reads: "-f --file", does: awk },
  "jq, yq, gojq": reader("--arg --argjson --slurpfile --rawfile --indent -o -p -I", { does: query }),

  // These look at names, and never at what a file holds.
  "stat, du, df, tree, tr, sleep, date, seq, yes, expr, printenv, id, uname, hostname, lsof, getfacl, lsattr": {
    filesOnly: true,
    does: () => undefined,
  },
  "ssh-add, man, info, help, tldr, cheat, apropos, history, pgrep, pkill, kill, killall, say, logger, notify-send, cowsay, figlet":
    { does: () => undefined },
  "ls, eza, exa": {
    filesOnly: true,
    does(use) {
      if (use.has("-l -R")) return undefined;
      if (use.operands.length === 0) return "*\n";
      return lines(use, (word) => (use.has("-d") || /[*?]/.test(word) ? word : unknown(`$(ls ${word})`)));
    },
  },
  whoami: { does: (use) => use.variable("USER")?.concat("\n") },
  basename: {
    filesOnly: true,
    does: ({ operands: [path = "", suffix] }) => (isKnown(path) && !suffix ? `${baseName(path)}\n` : undefined),
  },
  dirname: {
    filesOnly: true,
    does: (use) => (use.operands.every(isKnown) ? lines(use, (path) => posix.dirname(path)) : undefined),
  },
  "realpath, readlink": {
    filesOnly: true,
    does: (use) =>
      use.program === "realpath" || use.has("-f -e -m") ? lines(use, (word) => absolute(word, use.folder)) : undefined,
  },
  "clear, sync": { filesOnly: true, does: nothing },
};
