import { isKnown, unknown } from "../word.js";
import type { Use } from "./program.js";

// Code in another language is not parsed. Its string literals are found, and the call that each stands in says whether
// it is a shell command or a file.

export type Language = "python" | "javascript" | "perl" | "ruby" | "php" | "awk" | "other";

/** A string that is never closed runs to the end, which keeps the search linear. */
const STRINGS = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\]|\\[^])*"?|'(?:[^'\\]|\\[^])*'?|\x60(?:[^\x60\\]|\\[^])*\x60?`;
/** How far before a literal the name of its call is looked for. */
const LOOK_BACK = 100;

const RUNS =
  /^(system|popen|Popen|run|call|check_call|check_output|get(status)?output|exec(File)?(Sync)?|execa(Sync)?|execv?[lp]*|spawn(Sync)?|shell_exec|passthru|proc_open|execute|capture[23]e?|script|Command)$/;
const DELETES_TREE = /^(rmtree|remove_tree|rm_rf?|remove_dir|remove_entry|rm(dir)?(Sync)?|removeSync|rimraf(Sync)?)$/;
const DELETES = /^(remove|unlink(Sync)?|delete|rm_f)$/;
const WRITES =
  /^(write(Text)?(File)?(Sync)?|append(Text)?File(Sync)?|createWriteStream|write_(text|bytes)|file_put_contents|truncate(Sync)?)$/;
const READS =
  /^(read(Text)?(File)?(Sync)?|createReadStream|read_(text|bytes)|readlines|file_get_contents|open(Sync)?|fopen)$/;
const COPIES = /^(copy(file|File|FileSync|tree|2)?|cp(Sync)?|move|mv|rename(Sync)?)$/;
/** Calls that only turn their argument into a path, and so are looked through. */
const TO_PATH = /(?:[\w.]*\b(?:expanduser|expand_path|abspath|resolve|join|Path|str)\(\s*)+$/;
const HOME = /[\w.()'"]*(?:homedir\(\)|\.home\(\)|Dir\.home|env\.HOME|\$ENV\{HOME\})\s*[+,/.]\s*$/;

interface Literal {
  text: string;
  isBackquoted: boolean;
  /** The code between the literal before and this one, and the code just after it. */
  before: string;
  after: string;
}

/** Records the shell commands and the files that code names by literals. */
export function readForeignCode(code: string, language: Language, use: Use): void {
  if (!isKnown(code)) use.unclear(code.trim());
  const literals = literalsIn(code, language);
  const home = use.variable("HOME") ?? unknown("~");
  if (/\b(rmtree|rm_rf|rmSync)\(\s*[\w.()'"]{0,40}(homedir\(\)|\.home(\(\))?|env\.HOME)\s*[,)]/.test(code))
    use.delete(home, { tree: true });
  if (/\b(os\.system|subprocess\.\w+|(exec|spawn)Sync|(?<![\w.])system)\(\s*(?![\s[]|[rfb]?["'`])/.test(code))
    use.unclear(code.trim());
  for (let at = 0; at < literals.length; at++) {
    const literal = literals[at] as Literal;
    const inHome = HOME.test(literal.before);
    const lead = literal.before.replace(HOME, "");
    const [, owner = "", name = ""] =
      /(\w*\)?)(?:\.|::)?\b(\w+)\s*\(?\s*[[{]?\s*$/.exec(lead.replace(TO_PATH, "")) ?? [];
    const method = /^\)*(?:\.(?:expanduser|resolve)\(\))*\.(\w+)\(/.exec(literal.after)?.[1] ?? "";
    if (isCommand(literal, owner, name, language, code)) {
      const words = [literal.text];
      while (/^\s*,\s*\[?\s*$/.test(literals[at + 1]?.before ?? "")) words.push(literals[++at]?.text ?? "");
      if (words.length > 1) use.run(words);
      else use.runCode(/^\s*(\+|%|\.format)/.test(literal.after) ? literal.text + unknown("...") : literal.text);
      continue;
    }
    if (literal.text.includes("\n")) continue;
    const path = inHome ? `${home}/${literal.text}` : literal.text.replace(/^~(?=\/|$)/, () => home);
    const next = /^\)*\s*,\s*(mode\s*=\s*)?$/.test(literals[at + 1]?.before ?? "") ? literals[at + 1]?.text : undefined;
    const isPartial = /^\s*[+,/]/.test(literal.after) && (TO_PATH.test(lead) || !/^\s*,/.test(literal.after));
    if (language === "awk") awkFile(literal, use);
    else if (isPartial) use.mention(path);
    else if (DELETES_TREE.test(name))
      use.delete(path, { tree: !/^rm(dir)?(Sync)?$/.test(name) || /recursive/.test(literal.after) });
    else if (method === "unlink" || (DELETES.test(name) && /^(os|fs|File|FileUtils|Deno|\w*\)|)$/.test(owner)))
      use.delete(path);
    else if (isWritten(name, owner, method, next)) use.write(path);
    else if (COPIES.test(name) && next !== undefined) {
      use.read(path);
      if (/^(move|mv|rename)/.test(name)) use.delete(path);
      use.write(next.replace(/^~(?=\/)/, () => home));
    } else if (READS.test(name) || READS.test(method)) use.read(path);
    else if (!/\s/.test(path) && !/^(print|log|puts|echo|exists(Sync)?|isfile|load_dotenv|write)$/.test(name))
      use.mention(path);
  }
}

function isCommand(
  { isBackquoted, before, after }: Literal,
  owner: string,
  name: string,
  language: Language,
  code: string,
) {
  if (isBackquoted && (language !== "javascript" || before.endsWith("$"))) return true;
  if (language === "awk") return name === "system" || /\|\s*$/.test(before) || /^\s*\|\s*getline/.test(after);
  if (name === "exec" && language === "javascript") return code.includes("child_process");
  if (name === "exec" || name === "execute") return name === "exec" ? language !== "python" : owner === "os";
  return RUNS.test(name) && (!/^(run|call)$/.test(name) || code.includes("subprocess"));
}

function isWritten(name: string, owner: string, method: string, mode: string | undefined): boolean {
  if (/^f?open(Sync)?$/.test(name)) return /^([wax][bt]?\+?|r[bt]?\+)$/.test(mode ?? "");
  return (
    (WRITES.test(name) && (name !== "write" || /^(File|IO|Bun)$/.test(owner))) || /^write_(text|bytes)$/.test(method)
  );
}

function awkFile({ text, before }: Literal, use: Use): void {
  if (/print[^;]*>\s*$/.test(before) || /^\s*>>?\s*$/.test(before)) use.write(text);
  else if (/getline[^;]*<\s*$/.test(before)) use.read(text);
}

function literalsIn(code: string, language: Language): Literal[] {
  const comment = language === "javascript" ? String.raw`(?<![:\\])\/\/.*` : String.raw`(?<!\S)#.*`;
  const tokens = new RegExp(String.raw`${comment}|(?:%x|\bqx)[({][^)}]{0,1000}[)}]|${STRINGS}`, "g");
  const literals: Literal[] = [];
  let end = 0;
  for (const { 0: token, index } of code.matchAll(tokens)) {
    if (/^[#/]/.test(token)) continue;
    const lead = code.slice(Math.max(end, index - LOOK_BACK), index);
    const prefix = language === "python" ? (/\b[rbf]{1,2}$/.exec(lead)?.[0] ?? "") : "";
    const quote = /^("""|''')./s.test(token) && token.length >= 6 ? 3 : 1;
    let text = token
      .slice(/^[%q]/.test(token) ? 3 : quote, -quote)
      .replace(/\\(["'`\\n])/g, (_, escaped: string) => (escaped === "n" ? "\n" : escaped));
    if (prefix.includes("f") || token.startsWith("`"))
      text = text.replace(prefix ? /\{[^{}]*\}/g : /[$#]\{[^{}]*\}/g, unknown);
    end = index + token.length;
    const before = lead.slice(0, lead.length - prefix.length);
    literals.push({ text, isBackquoted: /^[`%q]/.test(token), before, after: code.slice(end, end + LOOK_BACK) });
  }
  return literals;
}
