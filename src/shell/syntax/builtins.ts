import { elementsOf, folderOf, SUCCESS, type Context, type Frame, type Result } from "../context.js";
import { absolute } from "../paths.js";
import { recordAccess, recordExport, recordScript, recordUnclear } from "../record.js";
import { aliasKey, EXITED, FOLDER, FOLDER_STACK, functionKey, NO_CHANGES } from "../scope.js";
import { isKnown, unknown, UNKNOWN_OUTPUT } from "../word.js";
import { setVariable } from "./assignments.js";
import { readCode, readScript } from "./code.js";
import { answerOfWords, resultOfTest } from "./conditions.js";
import { noteHiddenCode, separatorsOf } from "./expand.js";
import { splitOn } from "./fields.js";
import { echoed, formatted } from "./printing.js";

type Builtin = (args: string[], context: Context, name: string) => Result | void;

const operandsOf = (args: string[]): string[] => args.filter((arg) => !/^[-+]./.test(arg));
const hasLetter = (args: string[], letter: string): boolean =>
  args.some((arg) => /^-\w+$/.test(arg) && arg.includes(letter));

/** The commands that change the shell itself. One that returns nothing succeeds and prints nothing. */
export const BUILTINS = new Map<string, Builtin>(
  Object.entries<Builtin>({
    "cd chdir": (args, context) => changeFolder(operandsOf(args)[0], context),
    pushd(args, context) {
      context.scope.set(FOLDER_STACK, [folderOf(context), ...(elementsOf(FOLDER_STACK, context) ?? [])].slice(0, 32));
      changeFolder(operandsOf(args)[0] ?? "-", context);
    },
    popd(_, context) {
      const [folder = unknown("$OLDPWD"), ...rest] = elementsOf(FOLDER_STACK, context) ?? [];
      context.scope.set(FOLDER_STACK, rest);
      changeFolder(folder, context);
    },
    pwd: (_, context) => ({ ...SUCCESS, output: `${folderOf(context)}\n` }),
    "export declare typeset local readonly": declare,
    unset(args, context) {
      for (const name of operandsOf(args)) {
        noteHiddenCode(name, context);
        if (!hasLetter(args, "v")) context.scope.set(functionKey(name), undefined);
        if (!hasLetter(args, "f")) context.scope.set(name.replace(/\[.*/s, ""), name.includes("[") ? undefined : []);
      }
    },
    set(args, context) {
      const at = args.findIndex(
        (arg, index) => arg === "--" || !(/^[-+]/.test(arg) || /^[-+]\w*o$/.test(args[index - 1] ?? "")),
      );
      if (at >= 0) context.scope.set("@", args.slice(args[at] === "--" ? at + 1 : at));
    },
    shift([count = "1"], context) {
      context.scope.set("@", isKnown(count) ? elementsOf("@", context)?.slice(Number(count)) : undefined);
    },
    read,
    "mapfile readarray getopts let"(args, context) {
      if (hasLetter(args, "C")) recordUnclear(args.join(" "), context);
      for (const arg of args) {
        noteHiddenCode(arg, context);
        context.scope.set(/^\w*/.exec(arg)?.[0] ?? "", undefined);
      }
      return resultOfTest(undefined);
    },
    eval: (args, context) => readCode(args.slice(args[0] === "--" ? 1 : 0).join(" "), context),
    "source ."(args, context) {
      const [file, ...rest] = args.slice(args[0] === "--" ? 1 : 0);
      if (file === undefined) return;
      recordAccess(file, { kind: "read" }, context);
      recordScript(file, "shell", context);
      const before = context.scope.alternatives("@");
      if (rest.length > 0) context.scope.set("@", rest);
      const { output } = readScript(file, context);
      if (rest.length > 0) context.scope.set("@", ...before);
      return { output };
    },
    trap(args, context) {
      const [code, signal] = args.slice(args[0] === "--" ? 1 : 0);
      if (code === undefined || signal === undefined || code.startsWith("-")) return;
      // A trap is read with the values that its variables have at the end. These two go off all along the way.
      const readNow = () => void readCode(code, { ...context, scope: context.scope.child(), choices: undefined });
      if (/^(DEBUG|RETURN)$/i.test(signal)) recordUnclear(code, context);
      context.shared.deferred.push(readNow);
    },
    alias(args, context) {
      for (const [, name = "", code = ""] of args.map((arg) => /^([^=]+)=(.*)/s.exec(arg) ?? []))
        context.scope.set(aliasKey(name), [code]);
    },
    "hash enable"(args, context, name) {
      if (hasLetter(args, name === "hash" ? "p" : "f")) recordUnclear([name, ...args].join(" "), context);
    },
    return: (_, context) => leave(context.function, context),
    "break continue": (_, context) => leave(context.loop, context),
    exit: (_, { scope, script }) => void (script && scope.set(EXITED, [])),
    "true : wait shopt umask ulimit unalias": () => undefined,
    false: () => resultOfTest(false),
    "test ["(args, context, name) {
      return resultOfTest(answerOfWords(name === "[" ? args.slice(0, -1) : args, context));
    },
    echo: (args) => ({ ...SUCCESS, output: echoed(args) }),
    printf(args, context) {
      if (args[0] !== "-v") return { ...SUCCESS, output: formatted(args, context.budget) };
      assign(args[1] ?? "", formatted(args.slice(2), context.budget), context);
    },
  }).flatMap(([names, builtin]) => names.split(" ").map((name) => [name, builtin] as const)),
);

/** `cd` is taken to succeed. */
function changeFolder(target: string | undefined, context: Context): void {
  const from = folderOf(context);
  const named = target === undefined ? "HOME" : target === "-" ? "OLDPWD" : undefined;
  const folder = named ? (elementsOf(named, context)?.[0] ?? unknown(`$${named}`)) : (target ?? "");
  context.scope.set(FOLDER, [context.budget.spendOn(absolute(folder, from))]);
  context.scope.set("OLDPWD", [from]);
  context.scope.set("PWD", undefined);
}

function declare(args: string[], context: Context, builtin: string): Result | void {
  if (builtin === "local" && !context.function) return resultOfTest(false);
  for (const arg of operandsOf(args)) {
    const [name = "", value] = arg.split(/=(.*)/s);
    if (hasLetter(args, "f")) context.scope.export(functionKey(name));
    // A reference, or a change of case, gives later words a meaning that is not followed.
    else if (builtin !== "export" && [..."nlu"].some((letter) => hasLetter(args, letter)))
      recordUnclear(`${builtin} ${args.join(" ")}`, context);
    if (/^(local|declare|typeset)$/.test(builtin) && !hasLetter(args, "g")) context.function?.locals.add(name);
    if (value !== undefined && builtin !== "export" && hasLetter(args, "n"))
      context.scope.set(name, elementsOf(value, context));
    else if (value !== undefined) assign(name, value, context);
    else if (builtin === "local") context.scope.set(name, []);
    if (builtin === "export" || hasLetter(args, "x")) recordExport(name, elementsOf(name, context)?.[0] ?? "", context);
  }
}

/** Sets a variable whose name comes from an argument. */
function assign(name: string, value: string, context: Context): void {
  noteHiddenCode(name, context);
  if (/^\w+$/.test(name)) setVariable(name, [value], context);
  else context.scope.set(/^\w*/.exec(name)?.[0] ?? "", undefined);
}

/** Each variable may get its field of any line of the input. */
function read(args: string[], context: Context): Result {
  const isValue = (index: number) => /^-\w*[dinNptu]$/.test(args[index - 1] ?? "");
  const given = args.filter((arg, index) => !arg.startsWith("-") && !isValue(index));
  const names = given.length > 0 ? given : ["REPLY"];
  const { input = UNKNOWN_OUTPUT } = context;
  const isSimple = isKnown(input) && ![..."anNu"].some((letter) => hasLetter(args, letter));
  const separators = separatorsOf(context);
  const lines = isSimple ? context.budget.spendOn(input).split("\n").filter(Boolean) : [];
  names.forEach((name, index) => {
    assign(name, unknown(`$${name}`), context);
    const values = lines.slice(0, 16).map((line) => {
      const fields = splitOn(separators, line).filter(Boolean);
      return [index < names.length - 1 ? (fields[index] ?? "") : fields.slice(index).join(separators.slice(0, 1))];
    });
    if (values.length > 0) context.scope.set(name, ...values, ...(lines.length > 16 ? [undefined] : []));
  });
  return resultOfTest(undefined);
}

/** Notes the state in which a function or a loop may be left. */
function leave(frame: Frame | undefined, { scope, budget }: Context): void {
  const changes = frame ? scope.changesSince(frame.scope) : NO_CHANGES;
  budget.spend(changes.size / 10);
  frame?.earlyExits.push(changes);
}
