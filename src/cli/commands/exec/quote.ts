import { quoted } from "../../../base/text.js";

const PLAIN_WORD = /^[\p{L}\p{N}_@%+=:,./-]+$/u;
/** As the first word, a shell would take these for an assignment, a job or its own syntax. */
const SYNTAX = /=|^%|^(case|coproc|do|done|elif|else|esac|fi|for|function|if|in|select|then|time|until|while)$/;

/**
 * Shell text that runs exactly these words. It quotes no more than it must, so that a guard's pattern finds
 * `--force=yes` or `origin:main` as typed.
 */
export const commandText = (argv: readonly string[]): string =>
  argv
    .map((word, index) => (PLAIN_WORD.test(word) && (index > 0 || !SYNTAX.test(word)) ? word : quoted(word)))
    .join(" ");
