import { parse, type HereDoc, type HereDocBody, type Redirection } from "unbash";
import { deeper, folderOf, type Context, type Result } from "../context.js";
import { absolute } from "../paths.js";
import { recordAccess } from "../record.js";
import { contentsOf, unknown } from "../word.js";
import { expandText, expandWord, textOfParts } from "./expand.js";

interface Opened {
  word: string;
  operator: string;
  /** It takes the command's stdout. */
  takesOutput: boolean;
}

/** Reads a command with its redirections in force, and records the files that they open. */
export function withRedirections(
  redirections: readonly Redirection[],
  context: Context,
  read: (context: Context) => Result,
): Result {
  if (redirections.length === 0) return read(context);
  let { input } = context;
  const opened: Opened[] = [];
  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    const number = descriptor?.type === "FileDescriptor" ? descriptor.value : descriptor && -1;
    let text: string | undefined;
    if (redirection.type === "HereDoc") text = hereDocument(redirection, context);
    else if (!redirection.target) continue;
    else if (redirection.type === "HereString") text = `${expandText(redirection.target, context)}\n`;
    else {
      const word = expandWord(redirection.target, context).join(" ");
      if (operator.endsWith("&") && /^(\d+-?|-)$/.test(word)) continue;
      opened.push({ word, operator, takesOutput: !operator.startsWith("<") && (number ?? 1) === 1 });
      if (operator.startsWith("<")) text = textOfFile(word, context);
    }
    if (text !== undefined && (number ?? 0) === 0) input = text;
  }
  // The files are opened before the command can change the folder.
  const scope = context.scope.child();
  const result = read({ ...context, scope, input, pipeline: input === context.input ? context.pipeline : undefined });
  for (const file of opened) recordOpened(file, result, context);
  context.scope.either([scope.changes]);
  return opened.some(({ takesOutput }) => takesOutput) ? { ...result, output: "" } : result;
}

/** What a file holds: the text that this command put there, or else a stand-in that names it. */
export function textOfFile(word: string, context: Context): string {
  const path = absolute(word, folderOf(context));
  return path === "/dev/null" ? "" : (context.shared.files.get(path) ?? `${contentsOf(path)}\n`);
}

function recordOpened({ word, operator, takesOutput }: Opened, { output, command }: Result, context: Context): void {
  const use = { by: command ?? context.parent, redirection: true };
  const before = operator.endsWith(">>") ? textOfFile(word, context) : "";
  if (operator.startsWith("<")) recordAccess(word, { ...use, kind: "read" }, context);
  if (operator.includes(">")) recordAccess(word, { ...use, kind: "write" }, context);
  if (takesOutput && !context.remote) context.shared.files.set(absolute(word, folderOf(context)), before + output);
}

function hereDocument({ body, delimiter, operator }: HereDoc, context: Context): string {
  const text = delimiter?.quoted ? body.text : expandedBody(body, context);
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

function expandedBody({ text, parts }: HereDocBody, context: Context): string {
  if (!parts) return text.replace(/\\\n|\\([$`\\])/g, "$1");
  // Bash joins continued lines before it looks for substitutions, even between quotes in one.
  const joined = text.replace(/\\\n|(\\\\)/g, "$1");
  if (joined !== text) {
    const end = unknown("end");
    const source = `<<${end}\n${joined}\n${end}`;
    const command = parse(context.budget.spendOn(source)).commands[0]?.command;
    const [again] = command?.type === "Command" ? command.redirects : [];
    if (again?.type === "HereDoc") return expandedBody(again.body, deeper(context, { source })).slice(0, -1);
  }
  // An empty part comes first, because a tilde at the start of a document stays as it is.
  return textOfParts([{ type: "SingleQuoted", text: "", value: "", pos: 0, end: 0 }, ...parts], context);
}
