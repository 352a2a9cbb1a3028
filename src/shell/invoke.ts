import { Arguments, isListed } from "./arguments.js";
import { deeper, type Context, type Result } from "./context.js";
import { isGlob, matchesOnDisk } from "./glob.js";
import { absolute } from "./paths.js";
import { hasSubcommandRows, rowOf } from "./programs/index.js";
import type { Command } from "./reading.js";
import { recordCommand, recordScript, recordUnclear } from "./record.js";
import { BUILTINS } from "./syntax/builtins.js";
import { readScriptOnDisk } from "./syntax/code.js";
import { ProgramUse } from "./use.js";
import { fileBehind, isKnown, UNKNOWN_OUTPUT } from "./word.js";

/** Options whose value is text, or a file that a program loads for itself and does not show. */
const NOT_A_MENTION =
  "--env-file --envfile --dotenv --env --exclude --exclude-dir --ignore --ignore-pattern --message --title --body " +
  "--regexp --grep --description --kubeconfig --cacert --ca-file --cafile --identity-file --private-key --ssh-key " +
  "--cert --key --cert-file --key-file --certfile --keyfile --ssl-cert --ssl-key --ssl-certfile --ssl-keyfile --tls-cert --tls-key";

const WELL_KNOWN =
  /^(rm|sudo|env|sh|bash|git|docker|kubectl|helm3?|terraform|tofu|pulumi|aws|gcloud|az|gh|psql|mysql|npx|npm|pnpm|yarn|hookrun)$/;

/** Programs that a script uses as tests, so that what follows their `&&` may not run. */
const TESTS = /^([ef]?grep|command|which|type|hash|pgrep|cmp|diff)$/;

/** Starts a builtin or a program, given its expanded words. */
export function invoke(words: string[], context: Context): Result {
  const [written, ...args] = words;
  if (written === undefined) return { output: "" };
  context.budget.spend(words.length / 20);
  const file = fileBehind(written);
  if (file !== undefined) return runTextOf(file, context);
  const command = recordCommand(words, context);
  const inner = { ...context, parent: command };
  const builtin = BUILTINS.get(written);
  if (builtin) return { ...(builtin(args, inner, written) ?? { output: "", status: "succeeds" }), command };
  if (!isKnown(command.program) || isGlob(command.program)) followUnknownProgram(command, context);
  const output = runProgram(command, inner);
  const status = TESTS.test(command.program) ? "undecided" : command.program === "mkdir" ? "succeeds" : undefined;
  return { output, status, command };
}

/** The text of a file is being run as code, as in `cat a.sh | sh`. */
function runTextOf(path: string, context: Context): Result {
  recordScript(path, "shell", context);
  readScriptOnDisk(path, context);
  return { output: UNKNOWN_OUTPUT };
}

function followUnknownProgram({ written, args, cwd }: Command, context: Context): void {
  recordUnclear([written, ...args].join(" "), context);
  const isOnDisk = isKnown(written) && written.includes("/") && context.shared.usesDisk;
  for (const match of isOnDisk ? matchesOnDisk(absolute(written, cwd)).slice(0, 8) : [])
    if (!isGlob(match)) invoke([match, ...args], deeper(context));
  // As in `$SUDO rm …`, the word may be empty or a wrapper.
  if (!isKnown(written) && rowOf(args[0] ?? "")) invoke(args, deeper(context));
}

function runProgram(command: Command, context: Context): string {
  const { program, written, args } = command;
  const sorted = new Arguments(program, args);
  const use = new ProgramUse(command, sorted, context);
  if (hasSubcommandRows(program) && !isKnown(sorted.operands[0]?.word ?? "")) use.unclear();
  const output = followRow(use, sorted) ?? UNKNOWN_OUTPUT;
  if (!written.includes("/")) return output;
  // A hook is named after its first script, so an interpreter comes after the script that it runs.
  recordScript(written, "system", context);
  const isSystemProgram = sorted.programRow !== undefined && !written.startsWith(".");
  return isSystemProgram ? output : use.runShellScript(written, args, true);
}

function followRow(use: ProgramUse, sorted: Arguments): string | void {
  const { row, programRow, options, operands, subcommands } = sorted;
  if ((row?.filesOnly || row?.wraps) && sorted.has("--help --version")) return undefined;
  for (const { role, value } of options) {
    if (role === "reads") use.read(value);
    if (role === "writes") use.write(value);
  }
  programRow?.always?.(use);
  // After an option that the table does not have, a wrapper's command may start a word later.
  const [first, second] = operands.slice(subcommands);
  if (row?.runsOperands && first?.mayBeValue && !rowOf(first.word) && rowOf(second?.word ?? ""))
    use.run(use.operands.slice(1));
  if (row?.does) return row.does(use);
  if (!row) followLikelyCommand(use);
  return mentionAll(use, sorted);
}

/** A program that the table does not have is taken for a wrapper if a well-known command follows where one would. */
function followLikelyCommand(use: ProgramUse): void {
  const { program, args, operands } = use;
  if (/^git-[a-z]/.test(program)) return void use.run(["git", program.slice("git-".length), ...args]);
  const afterDashes = args.includes("--") ? args.indexOf("--") + 1 : -1;
  const first = args.indexOf(operands[/^(exec|run)$/.test(operands[0] ?? "") ? 1 : 0] ?? "");
  const at = [first, afterDashes].find(
    (index) => index >= 0 && index < args.length - 1 && WELL_KNOWN.test(args[index] ?? ""),
  );
  if (at !== undefined) use.run(args.slice(at).filter((arg, index) => index !== 1 || arg !== "--"));
}

function mentionAll(use: ProgramUse, { options }: Arguments): undefined {
  const quiet = new Set(use.args.filter((_, at) => isListed(NOT_A_MENTION, use.args[at - 1] ?? "")));
  for (const word of use.operands) use.mention(word, { metadata: quiet.has(word) });
  for (const { name, role, value } of options)
    if (!role) use.mention(value, { metadata: isListed(NOT_A_MENTION, name) });
}
