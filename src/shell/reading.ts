import type { Script } from "../protocol/hook.js";

/** One program that is started. Its words may have unknown parts: see word.ts. */
export interface Command {
  /** The base name. */
  program: string;
  /** The program as it was written. */
  written: string;
  args: string[];
  cwd: string;
  /** What it is given on stdin. */
  input?: string;
  /** What the call itself has put into the files that this command reads. */
  texts?: string[];
  /** For a shell that is given a script, the same command as if the script were run by its own name. */
  asScript?: Command;
  /** The command that starts this one, such as a wrapper or a shell. */
  parent?: Command;
  /** The script on disk that it stands in. */
  script?: string;
  /** It runs on another machine or in a container, so its paths are not local ones. */
  remote?: boolean;
  /** What it prints goes into a substitution or a pipe, and not to the model. */
  isCaptured?: boolean;
}

/** One use of a file. A mention is a word that may name a file, given to a program that the table does not have. */
export interface Access {
  kind: "read" | "write" | "delete" | "mention";
  /** Absolute, unless it starts with an unknown part. It may be a glob. */
  path: string;
  /** Everything below the path is included. */
  tree?: boolean;
  /** No content is shown or changed: only a name or a mode is, or a program loads the file for itself. */
  metadata?: boolean;
  redirection?: boolean;
  remote?: boolean;
  /** Absent for a file tool, and for the redirection of a compound command. */
  by?: Command;
}

/** All that the reader found in a tool call. `Effects` is the part of it that hooks are shown. */
export interface Reading {
  commands: Command[];
  accesses: Access[];
  unclear: Unclear[];
  /** The variables that are given to programs, by name. */
  exported: { name: string; value: string }[];
  /** The files that are run as programs or handed to an interpreter. */
  scripts: Script[];
}

export interface Unclear {
  text: string;
  /** What is not known: which commands run, only which file is meant, or what a script on disk does. */
  about: "command" | "path" | "script" | "recursion";
}

export const emptyReading = (): Reading => ({ commands: [], accesses: [], unclear: [], exported: [], scripts: [] });
