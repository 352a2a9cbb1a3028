// cosmiconfig's main entry would first run `.config/config.js` from the current folder, which may be untrusted.
import { Explorer } from "cosmiconfig/dist/Explorer.js";
import { codeOf } from "../../base/errors.js";
import { compileVersion } from "../compile/index.js";
import type { ConfigVersion } from "../compile/spec.js";
import { normalizeText } from "../parse/read-text.js";
import type { Unusable } from "../problem.js";
import type { LayerSource } from "./discover.js";

/**
 * Has cosmiconfig find and load the config of a layer that is new or has changed. `file` is the config that discovery
 * found. A single loader reads every file as data and returns it compiled, so cosmiconfig never sees an `$import` to
 * follow.
 */
export async function findAndLoad({ search }: LayerSource, file: string): Promise<ConfigVersion | Unusable> {
  const explorer = new Explorer({
    moduleName: "hookrun",
    searchStrategy: "none",
    searchPlaces: search?.places ?? [],
    loaders: { default: (found, contents) => compileVersion({ file: found, text: normalizeText(contents) }) },
    // The loader has taken the `hookrun` key out of a package.json already.
    packageProp: [],
    ignoreEmptySearchPlaces: false,
    transform: (result) => result,
  });
  try {
    const result = await (search ? explorer.search(search.folder) : explorer.load(file));
    if (!result) return cannotBeRead("ENOENT");
    return result.isEmpty
      ? await compileVersion({ file: result.filepath, text: "" })
      : (result.config as ConfigVersion | Unusable);
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    return cannotBeRead(code);
  }
}

const cannotBeRead = (code: string): Unusable => ({
  problem: { severity: "error", message: `cannot be read (${code}).` },
});
