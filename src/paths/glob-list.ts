import { compileGlob, type Glob } from "./glob.js";

/** A file must match one of `wanted`, and none of `excepted`. */
export interface GlobList {
  wanted: Glob[];
  excepted: Glob[];
}

/** Compiles a list such as `["src/**", "!*.md"]`. A list of exceptions alone wants every other file. */
export function compileGlobList(sources: readonly string[]): GlobList {
  const wanted = sources.filter((source) => !source.startsWith("!"));
  const excepted = sources
    .filter((source) => source.startsWith("!"))
    // `!(test)/**` may leave out the folder `(test)` or, as an extended glob, the folder `test`.
    .flatMap((source) => (source.startsWith("!(") ? [source.slice(1), `@${source.slice(1)}`] : source.slice(1)));
  return {
    wanted: (wanted.length > 0 ? wanted : ["**"]).flatMap(compileGlob),
    excepted: excepted.flatMap(compileGlob),
  };
}
