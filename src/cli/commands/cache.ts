import { Command } from "commander";
import { plural } from "../../base/text.js";
import { expireManifests } from "../../config/plugins/manifest.js";
import { HookrunError } from "../../protocol/errors.js";
import { CACHE, TIMEOUTS } from "../../state/cache.js";
import { examples } from "../help.js";
import { userStore } from "../location.js";
import { printJson } from "../terminal/style.js";

export function cacheCommand(): Command {
  const help = examples("hookrun cache clear");
  const clearCommand = new Command("clear")
    .description("Forget cached and last-good context, end every pause, and load plugins anew")
    .option("--json", "print the result as JSON")
    .addHelpText("after", help)
    .action(clear);
  return new Command("cache").description("Manage cached context").addHelpText("after", help).addCommand(clearCommand);
}

function clear({ json }: { json?: boolean }): void {
  const store = userStore();
  const cleared = store.list(CACHE).length;
  if (!store.clear(CACHE) || !store.clear(TIMEOUTS) || !expireManifests(store)) {
    throw new HookrunError(
      "config",
      `The cache in ${store.folder} cannot be cleared (${[...store.problems].join("; ")}).`,
    );
  }
  if (json) printJson({ cleared });
  else console.log(`Cleared ${plural(cleared, "cached answer")}. No hook is paused.`);
}
