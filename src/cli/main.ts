import { fireInThisProcess } from "./fire-here.js";

// `fire` runs on every event, so it loads none of the other commands.
const args = process.argv.slice(2);
const [command, ...rest] = args[0] === "--" ? args.slice(1) : args;
if (command === "fire") void fireInThisProcess(rest, { startedAt: 0 });
else if (command === "resident" && rest.length > 0) void import("./resident.js").then(({ runRole }) => runRole(rest));
else void import("./program.js").then(({ main }) => main(args));
