import { SHELLS } from "../syntax/code.js";
import { UNKNOWN_OUTPUT } from "../word.js";
import type { Rows, Use } from "./program.js";

/** A shell's options may start with `+`, and `-c` takes no value: its code is the first operand. */
function startShell(use: Use): string | undefined {
  let letters = "";
  let at = 0;
  for (let arg = use.args[0]; arg !== undefined && /^[-+]/.test(arg); arg = use.args[at]) {
    at += /^([-+][a-zA-Z]*[oO]|--(rcfile|init-file))$/.test(arg) ? 2 : 1;
    if (arg === "--" || arg === "-") break;
    if (arg === "--version" || arg === "--help") return undefined;
    if (/^-\w/.test(arg) || arg === "--command") letters += arg === "--command" ? "c" : arg;
  }
  const [first, ...rest] = use.args.slice(at);
  const startup = use.variable("BASH_ENV");
  if (startup) use.runShellScript(startup, []);
  if (letters.includes("c")) return letters.includes("n") ? "" : use.runCode(first ?? "", { args: rest });
  if (first !== undefined && !letters.includes("s")) {
    use.read(first);
    return letters.includes("n") ? "" : use.runShellScript(first, rest);
  }
  // What comes through a pipe may differ from what was worked out for it, and with no input the shell waits for some.
  if (use.pipeline !== undefined || use.input === undefined) use.unclear(use.pipeline);
  if (use.pipeline !== undefined && use.input === UNKNOWN_OUTPUT) return undefined;
  return use.runCode(use.input ?? "", { args: [use.program, ...use.args.slice(at)], input: "" });
}

export const SHELL_ROWS: Rows = {
  [SHELLS.replaceAll(" ", ", ")]: { values: "-o -O --rcfile --init-file", wraps: true, does: startShell },
  "pwsh, powershell, powershell.exe, cmd.exe": {
    singleDash: true,
    does(use) {
      const at = use.args.findIndex((arg) => /^[-/]c(ommand)?$/i.test(arg));
      if (at >= 0) return use.runPowerShell(use.args.slice(at + 1).join(" "));
      const script = use.operands.find((word) => /[./]/.test(word));
      if (script !== undefined) use.runsFile(script);
      use.unclear();
    },
  },
};
