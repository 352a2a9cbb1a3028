import { loadAll, type LoadOptions } from "js-yaml";

/** A noncharacter, which YAML takes as a letter and no text should hold. */
const STAND_IN = "\ufdd0";

/** YAML's own tags, and those by which other tools include a file or a secret. hookrun refuses the second kind. */
const TAG = "!!(?:str|int|float|bool|null|map|seq|set|omap|pairs|binary|timestamp|merge)(?![\\w.(])|!<tag:|!![a-z]+/";
const FOREIGN_TAG = "!(?:include\\w*|import|secret|env\\w*|ENV|vault|reference|Ref|Sub) +[^\\s=!&|<>]";
const TAG_OR_MARK = new RegExp(`${TAG}|${FOREIGN_TAG}|!`, "g");

/**
 * The documents of a YAML text. YAML would take the `!` of `! grep -q x` or `[!codex]` for a tag, and drop or refuse it.
 * So the parser sees a letter in its place, at the same offset, and `withMarks` puts it back in what the parser gives.
 */
export const loadDocuments = (text: string, options?: LoadOptions): unknown[] =>
  loadAll(
    text.replace(TAG_OR_MARK, (found) => (found === "!" ? STAND_IN : found)),
    null,
    options,
  );

export const withMarks = (text: string): string => text.replaceAll(STAND_IN, "!");
