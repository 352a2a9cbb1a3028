import parse from "shell-quote/parse.js";

export const SHELLS = ["sh", "bash", "dash", "zsh", "ksh"];

const REDIRECTIONS = new Set([">", ">>", ">|", ">&", "&>", "&>>", "<&", "<>", "<<", "<<-", "<<<"]);
const KEYWORDS = new Set(["if", "then", "elif", "else", "while", "until", "do", "!", "{", "time"]);
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/**
 * The simple commands of a shell text, each as its words, less leading keywords and assignments. Variables stay as
 * `${NAME}`, and a file given by `<` counts as a word. It reads the common forms; it is not a shell.
 */
export function simpleCommands(text: string): string[][] {
  const commands: string[][] = [];
  for (const line of text.replaceAll("\\\n", " ").split("\n")) {
    let words: string[] = [];
    let redirected = false;
    for (const token of [...tokensOf(line), { op: ";" }]) {
      const word = typeof token === "string" ? token : "pattern" in token ? token.pattern : undefined;
      if (word !== undefined) {
        if (!redirected && (words.length > 0 || !(KEYWORDS.has(word) || ASSIGNMENT.test(word)))) words.push(word);
        redirected = false;
      } else if (typeof token === "object" && "op" in token && token.op !== "<") {
        redirected = REDIRECTIONS.has(token.op);
        if (redirected && /^\d$/.test(words.at(-1) ?? "")) words.pop();
        if (redirected || words.length === 0) continue;
        commands.push(words);
        words = [];
      }
    }
  }
  return commands;
}

function tokensOf(line: string) {
  try {
    // ${NAME:-default} and the like stand for NAME.
    return parse(line, (name) => (name === "" ? undefined : `\${${/^\w+/.exec(name)?.[0] ?? name}}`));
  } catch {
    return line.split(/\s+/).filter(Boolean);
  }
}
