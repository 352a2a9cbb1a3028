import { parse } from "unbash";
import { quoted } from "../../base/text.js";
import type { Budget } from "../limits.js";
import { isKnown, UNKNOWN_OUTPUT } from "../word.js";

// What `echo` and `printf` print, since that may be run as code or used as a path.

export function echoed(args: readonly string[]): string {
  const count = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const options = (count === -1 ? args : args.slice(0, count)).join("");
  const text = count === -1 ? "" : args.slice(count).join(" ");
  return (options.includes("e") ? unescaped(text) : text) + (options.includes("n") ? "" : "\n");
}

export function formatted(args: readonly string[], budget: Budget): string {
  const [format = "", ...values] = args.slice(args[0] === "--" ? 1 : 0);
  if (!isKnown(format)) return format;
  const pieces = format.split(/(%[-+ #\d.*]*[a-zA-Z%])/);
  let used = 0;
  const fill = (piece: string, index: number): string => {
    if (index % 2 === 0) return unescaped(piece);
    if (piece === "%%") return "%";
    const value = values[used++] ?? "";
    if (piece === "%b") return unescaped(value);
    return piece === "%q" ? quoted(value) : /^%[sd]$/.test(piece) ? value : UNKNOWN_OUTPUT;
  };
  let output = "";
  do output += budget.spendOn(pieces.map(fill).join(""));
  while (used > 0 && used < values.length);
  return output;
}

/** These escapes are those of `$'…'`, so the parser decodes them. A NUL parts names as a line break does. */
function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  const body = text
    .replace(/\\0(?=[0-7]{3})/g, "\\")
    .replace(/\\.|\\$|'/gs, (found) => (found.length === 1 ? `\\${found}` : found));
  const command = parse(`$'${body}'`).commands[0]?.command;
  return command?.type === "Command" ? (command.name?.value ?? "").replaceAll("\0", "\n") : UNKNOWN_OUTPUT;
}
