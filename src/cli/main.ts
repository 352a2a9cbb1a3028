import { takeArrivedInput } from "./arrived-input.js";
import type { FireInput } from "./fire/input.js";
import { replyToError, runFire } from "./fire/run-fire.js";
import { fromThisProcess, printAndExit, THIS_TERMINAL } from "./this-process.js";

// `fire` runs on every event, so it loads none of the other commands.
const args = process.argv.slice(2);
const [command, ...rest] = args[0] === "--" ? args.slice(1) : args;
void (command === "fire" ? fire(rest) : import("./program.js").then(({ main }) => main(args)));

async function fire(argv: string[]): Promise<void> {
  const input: FireInput = {
    argv,
    // The monotonic clock counts from the start of this process.
    startedAt: 0,
    ...fromThisProcess(),
    get stdin() {
      return process.stdin;
    },
    takeArrivedInput,
    terminal: THIS_TERMINAL,
  };
  process.on("uncaughtException", (error) => void replyToError(input, error).then(printAndExit));
  printAndExit(await runFire(input));
}
