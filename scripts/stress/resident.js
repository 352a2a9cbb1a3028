// The resident paths: the installed entry with its shell client, and `serve --stdio` behind a bridge and by itself.
import { runTraffic } from "./resident/traffic.js";
import { bridgeHost, entryHost } from "./resident/hosts.js";
import { heavyNeighbours } from "./resident/neighbours.js";
/** @import { SectionOptions } from "./section.js" */

/** @param {SectionOptions} options */
export async function run({ small, random }) {
  await runTraffic(entryHost(), small ? { calls: 5000, faults: 6 } : { calls: 100_000, faults: 80 }, random);
  await runTraffic(await bridgeHost(), small ? { calls: 3000, faults: 4 } : { calls: 20_000, faults: 16 }, random);
  await heavyNeighbours();
}
