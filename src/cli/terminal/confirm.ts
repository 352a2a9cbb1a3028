import { createInterface } from "node:readline";
import { HookrunError } from "../../protocol/errors.js";

/** Asks the person at the terminal. With no terminal there is nobody to ask, and that is an error. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new HookrunError("usage", "There is no terminal to confirm this on. Run it in one, or pass --yes.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) =>
    terminal.on("close", () => resolve("")).question(`${question} [y/N] `, resolve),
  );
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
