import { fireMain } from "./fire/main.js";

// `fire` runs on every event, so it loads none of the other commands.
const args = process.argv.slice(2);
void (args[0] === "fire" ? fireMain(args.slice(1)) : import("./program.js").then(({ main }) => main(args)));
