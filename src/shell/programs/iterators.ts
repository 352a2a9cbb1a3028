import { quoted } from "../../base/text.js";
import { baseName, unknown, UNKNOWN_OUTPUT } from "../word.js";
import type { Rows, Use } from "./program.js";

// Programs that run a command for each of many items.

/** How many runs of the command are read. The rest get one run with an unknown item. */
const MAX_RUNS = 50;
const ITEM = unknown("{}");

const limited = <T>(runs: T[], rest: T): T[] => (runs.length > MAX_RUNS ? [...runs.slice(0, MAX_RUNS), rest] : runs);

function linesOf(text: string | undefined): string[] {
  return (text ?? UNKNOWN_OUTPUT)
    .split("\n")
    .flatMap((line) => (line.includes(UNKNOWN_OUTPUT) ? ITEM : line.trim() || []));
}

function xargs(use: Use): void {
  const file = use.value("-a --arg-file");
  const lines = linesOf(file === undefined ? use.input : use.textOf(file));
  const command = use.operands.length > 0 ? use.operands : ["echo"];
  const marker = use.value("-I -J --replace") ?? (use.has("-i --replace") ? "{}" : undefined);
  const delimiter = use.value("-d --delimiter")?.replace("\\n", "\n");
  const items = delimiter
    ? lines.flatMap((line) => line.split(delimiter))
    : marker || use.has("-0 --null")
      ? lines
      : lines
          .flatMap((line) => line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [])
          .map((item) => item.replace(/["'\\]/g, ""));
  if (marker) {
    for (const item of limited(items, ITEM))
      use.run(
        command.map((word) => word.replaceAll(marker, () => item)),
        { input: "" },
      );
    return;
  }
  const size = Number(use.value("-n --max-args")) || items.length || 1;
  const runs = Array.from({ length: Math.ceil(items.length / size) || 1 }, (_, run) =>
    items.slice(run * size, (run + 1) * size),
  );
  for (const run of limited(runs, [ITEM])) use.run([...command, ...run], { input: "" });
}

function parallel(use: Use): void {
  const groups: string[][] = [[]];
  let fromFiles = false;
  for (const word of use.operands) {
    if (/^::::?\+?$/.test(word)) fromFiles = groups.push([]) > 0 && word.startsWith("::::");
    else groups.at(-1)?.push(...(fromFiles ? linesOf(use.textOf(word)) : [word]));
  }
  const [command = [], ...lists] = groups;
  const file = use.value("-a --arg-file");
  if (lists.length === 0) lists.push(linesOf(file === undefined ? use.input : use.textOf(file)));
  const runs = lists.reduce<string[][]>(
    (before, list) =>
      limited(
        before.flatMap((run) => list.map((item) => [...run, item])),
        [ITEM],
      ),
    [[]],
  );
  const code = (use.has("-q --quote") ? command.map((word) => (word === "{}" ? word : quoted(word))) : command).join(
    " ",
  );
  const markers = /\{(\d*)([./#%]*)\}/g;
  for (const items of runs) {
    const all = items.map(quoted).join(" ");
    const filled = code.replace(markers, (_, number: string, change: string) =>
      change ? ITEM : number ? quoted(items[Number(number) - 1] ?? "") : all,
    );
    use.runCode(code === "" ? items.join(" ") : filled === code ? `${code} ${all}` : filled, { input: "" });
  }
}

const FIND_VALUES =
  "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype -perm -user " +
  "-group -uid -gid -size -atime -ctime -mtime -amin -cmin -mmin -newer -anewer -cnewer -newermt -samefile -inum " +
  "-links -maxdepth -mindepth -printf -fstype";
const NARROWING = /^-(i?(whole)?name|i?path|i?regex|i?lname|[acm](time|min)|[ac]?newer\w*|size|empty|inum|xtype)$/;

/**
 * What `find` finds is stood for by globs. One that ends in `*` is everything below a folder, and one that ends in `?*`
 * is some of it.
 */
function find(use: Use): string | undefined {
  const args = use.args.slice(
    Math.max(
      0,
      use.args.findIndex((arg) => !/^-([HLPEXdsx]|O\d)$/.test(arg)),
    ),
  );
  const end = args.findIndex((arg) => /^-.|^[(!]$/.test(arg));
  const starts = end === 0 || args.length === 0 ? ["."] : end === -1 ? args : args.slice(0, end);
  const depth = args[args.indexOf("-maxdepth") + 1];
  const below = args.includes("-maxdepth") && depth === "1" ? "" : "**/";
  let names: string[] = [];
  let isNarrowed = false;
  const found = () => {
    const ends = names.length > 0 ? names : [isNarrowed ? "?*" : "*"];
    if (args.includes("-maxdepth") && depth === "0") return starts;
    return starts
      .flatMap((start) => ends.map((name) => `${start.replace(/\/$/, "")}/${below}${name}`))
      .slice(0, MAX_RUNS);
  };
  let prints = true;
  for (let at = end === -1 ? args.length : end; at < args.length; at++) {
    const [before, arg = "", value = ""] = [args[at - 1], args[at], args[at + 1]];
    const isNegated = before === "!" || before === "-not";
    if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const start = at + 1;
      while (at < args.length && args[at] !== ";" && !(args[at] === "+" && args[at - 1] === "{}")) at++;
      for (const path of found()) use.run(args.slice(start, at).map((word) => word.replaceAll("{}", () => path)));
      prints = false;
    } else if (arg === "-delete") use.delete(found());
    else if (/^-(fprint[0f]?|fls)$/.test(arg)) use.write(args[++at]);
    // What is pruned before an `-o` is left out, and an action right after one takes all that did not match.
    else if ((arg === "-prune" && /^-or?$/.test(value)) || (/^-or?$/.test(arg) && /^-(delete|exec)$/.test(value)))
      [names, isNarrowed] = [[], false];
    else if (NARROWING.test(arg) && !isNegated) {
      isNarrowed ||= value !== "*";
      if (/^-i?(name|path)$/.test(arg) && baseName(value) !== "*") names.push(baseName(value));
    }
    if (arg === "-printf") prints = false;
    if (`${FIND_VALUES} `.includes(`${arg} `) && arg.startsWith("-")) at++;
  }
  return prints ? `${found().join("\n")}\n` : undefined;
}

function fd(use: Use): string | undefined {
  const at = use.args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const command = at === -1 ? [] : use.args.slice(at + 1).filter((word) => word !== ";");
  const inCommand = new Set(command);
  const [pattern = ".", ...starts] = use.operands.filter((word) => !inCommand.has(word));
  const extension = use.value("-e --extension");
  const name = extension ? `*.${extension}` : /^\.?\*?$/.test(pattern) ? "*" : "?*";
  const found = (starts.length > 0 ? starts : ["."]).map((start) => `${start}/**/${name}`);
  if (at === -1) return `${found.join("\n")}\n`;
  const words = command.some((word) => word.includes("{}")) ? command : [...command, "{}"];
  for (const path of found) use.run(words.map((word) => word.replaceAll("{}", () => path)));
  return undefined;
}

export const ITERATORS: Rows = {
  "xargs, gxargs": {
    values: "-I -J -n -L -P -s -d -E -R -S --max-args --max-procs --max-chars --delimiter --process-slot-var",
    reads: "-a --arg-file",
    wraps: true,
    does: xargs,
  },
  parallel: {
    values:
      "-j -P -n -N -L -S -I -d -C --jobs --max-args --colsep --delay --timeout --retries --halt --joblog --results",
    reads: "-a --arg-file",
    wraps: true,
    does: parallel,
  },
  "find, gfind": {
    values: FIND_VALUES,
    embeds: "-exec -execdir -ok -okdir",
    singleDash: true,
    filesOnly: true,
    does: find,
  },
  "fd, fdfind": { values: "-e -t -d -E -S --extension --type --max-depth --exclude --size", does: fd },
};
