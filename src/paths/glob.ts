import { parse } from "node:path";
import { expand } from "brace-expansion";
import { compileName, compileWhole, type GlobName } from "./glob-name.js";
import { syntaxOf } from "./glob-syntax.js";
import { MAX_PATH_CHARS } from "./links.js";

/** One alternative of a glob. It knows no folder, so the root and the home folder are never read as glob syntax. */
export interface Glob {
  /** What `start` is relative to. */
  from: "root" | "home" | "disk";
  /** The folder in which matching starts: empty, some `..`, or the top of a disk. */
  start: string;
  /** It begins with `**`. */
  floats: boolean;
  /** Its first names, up to a wildcard. The `**` of a glob that floats is passed over. */
  leading: (GlobName & { text: string })[];
  /** Whether the names of a path below `start` match. */
  matches(names: readonly string[]): boolean;
}

const ANY_FOLDERS = "**";
type Step = GlobName | typeof ANY_FOLDERS;

/** A glob with more alternatives than this is matched as a whole. */
const MAX_ALTERNATIVES = 256;

/** The alternatives of a glob, of which one must match. Throws if the glob is malformed. */
export function compileGlob(source: string): Glob[] {
  const { error, hasInnerBraces } = syntaxOf(source);
  if (error) throw new Error(`"${source}" ${error}`);
  // brace-expansion halves a doubled backslash.
  const expanded =
    source.includes("{") && !hasInnerBraces
      ? expand(source.replaceAll("\\\\", "\\\\\\\\"), { max: MAX_ALTERNATIVES + 1 })
      : [];
  if (hasInnerBraces || expanded.length > MAX_ALTERNATIVES) return [nameByName(source), asWhole(source)];
  // The source itself is kept, for a folder that has braces in its name.
  return [...new Set([source, ...expanded])]
    .filter((glob) => glob !== "")
    .flatMap((glob) => (syntaxOf(glob).spansFolders ? [nameByName(glob), asWhole(glob)] : nameByName(glob)));
}

function nameByName(source: string): Glob {
  // As in picomatch, `**.ts` alone is at any depth, and `src/*/**` needs a folder for its `*`.
  const { names, ...place } = split(
    source.replace(/^(\.\/)?\*\*((\.\w+)+)$/, "$1**/*$2").replace(/(?<=(^|[^*\\])\*)\/(\*\*)?$/, "/**/*"),
  );
  const steps = names.map((name): Step => (/^\*{2,}$/.test(name) ? ANY_FOLDERS : compileName(name)));
  const leading: Glob["leading"] = [];
  for (const step of steps.slice(place.floats ? 1 : 0)) {
    if (step === ANY_FOLDERS || step.text === undefined) break;
    leading.push({ ...step, text: step.text });
  }
  return { ...place, leading, matches: (path) => matchesSteps(steps, path) };
}

function asWhole(source: string): Glob {
  const { names, ...place } = split(source);
  const matches = compileWhole(names.join("/"));
  return {
    ...place,
    leading: [],
    matches(path) {
      const text = path.join("/");
      return text.length <= MAX_PATH_CHARS && matches(text);
    },
  };
}

function split(source: string): Pick<Glob, "from" | "start" | "floats"> & { names: string[] } {
  const home = /^~(\/|$)/.exec(source)?.[0];
  const disk = parse(source).root;
  const names: string[] = [];
  let start = disk;
  for (const name of source.slice((home ?? disk).length).split("/")) {
    if (name === "..") start += names.pop() === undefined ? "../" : "";
    else if (name !== "" && name !== ".") names.push(name);
  }
  if (source.endsWith("/")) names.push(ANY_FOLDERS);
  return { from: home ? "home" : disk ? "disk" : "root", start, floats: /^\*\*(\/|$)/.test(source), names };
}

/** On a mismatch only the latest `**` takes one more name, so the time is at most names times steps. */
function matchesSteps(steps: readonly Step[], names: readonly string[]): boolean {
  let [step, name] = [0, 0];
  let retry: { step: number; name: number } | undefined;
  while (name < names.length) {
    const current = steps[step];
    if (current === ANY_FOLDERS) retry = { step: ++step, name };
    else if (current?.matches(names[name] ?? "")) [step, name] = [step + 1, name + 1];
    else if (retry) [step, name] = [retry.step, ++retry.name];
    else return false;
  }
  return steps.slice(step).every((left) => left === ANY_FOLDERS);
}
