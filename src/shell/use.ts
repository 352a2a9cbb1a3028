import { dirname } from "node:path";
import { MAX_PATH_CHARS } from "../paths/links.js";
import type { Arguments } from "./arguments.js";
import { deeper, elementsOf, folderOf, type Context } from "./context.js";
import { absolute, isFolder, statOf } from "./paths.js";
import { readPowerShell } from "./powershell.js";
import type { Paths, Reach, Start, Use } from "./programs/program.js";
import type { Access, Command, Unclear } from "./reading.js";
import { recordAccess, recordExport, recordScript, recordUnclear } from "./record.js";
import { FOLDER } from "./scope.js";
import { readCode, readScript } from "./syntax/code.js";
import { textOfFile } from "./syntax/redirects.js";
import { baseName, isKnown, unknown } from "./word.js";

/** Connects a row of the table of programs to the reading. */
export class ProgramUse implements Use {
  readonly program: string;
  readonly args: readonly string[];
  readonly operands: readonly string[];
  readonly input: string | undefined;
  readonly pipeline: string | undefined;
  readonly folder: string;
  private readonly context: Context;

  constructor(
    private readonly command: Command,
    private readonly sorted: Arguments,
    private readonly shell: Context,
  ) {
    ({ program: this.program, args: this.args, input: this.input } = command);
    this.operands = sorted.operands.slice(sorted.subcommands).map(({ word }) => word);
    this.pipeline = shell.pipeline;
    this.folder = workingFolder(command, sorted);
    this.context = { ...shell, scope: shell.scope.child() };
    this.context.scope.set(FOLDER, [this.folder]);
  }

  has(options: string): boolean {
    return this.sorted.has(options);
  }

  value(options: string): string | undefined {
    return this.values(options).at(-1);
  }

  values(options: string): string[] {
    return this.sorted.values(options);
  }

  variable(name: string): string | undefined {
    return this.context.scope.isExported(name) ? elementsOf(name, this.context)?.[0] : undefined;
  }

  read(paths: Paths, reach?: Reach): void {
    this.access("read", paths, reach);
  }

  write(paths: Paths, reach?: Reach): void {
    this.access("write", paths, reach);
  }

  delete(paths: Paths, reach?: Reach): void {
    this.access("delete", paths, reach);
  }

  /** A file's name may also end a word, as in `if=a`, `@a`, `HEAD:a` and `file://a`. */
  mention(words: Paths, reach?: Reach): void {
    for (const word of [words ?? []].flat()) {
      if (word.length > MAX_PATH_CHARS || word.includes("\n") || /^(?!file:)\w+:\/\//.test(word)) continue;
      const end = Math.max(word.lastIndexOf("="), word.lastIndexOf("@"), word.lastIndexOf(":"));
      const named = end === -1 || word.includes(" ") ? word : [word, word.slice(end + 1).replace(/^\/\//, "")];
      this.access("mention", named, reach);
    }
  }

  fill(path: string, text: string): void {
    if (!this.context.remote) this.context.shared.files.set(absolute(path, this.folder), text);
  }

  textOf(path: string): string {
    return textOfFile(path, this.context);
  }

  makesFolder(path: string): void {
    this.context.shared.folders.add(absolute(path, this.folder));
  }

  isFolder(word: string): boolean {
    const { folders, usesDisk } = this.context.shared;
    const path = absolute(word, this.folder);
    return folders.has(path) || (usesDisk && isFolder(path));
  }

  repository(): string | undefined {
    const { usesDisk, project } = this.context.shared;
    if (this.context.remote) return undefined;
    for (let folder = this.folder; usesDisk && isKnown(folder) && folder !== dirname(folder); folder = dirname(folder))
      if (statOf(`${folder}/.git`)) return folder;
    return project;
  }

  unclear(text = [this.command.written, ...this.args].join(" "), about?: Unclear["about"]): void {
    recordUnclear(text, this.context, about);
  }

  run(words: readonly string[], start: Start = {}): string {
    return this.context.shared.invoke([...words], this.started(start)).output;
  }

  runInThisShell(words: readonly string[]): string {
    return this.shell.shared.invoke([...words], deeper(this.shell)).output;
  }

  runCode(code: string, { args = [], ...start }: Start & { args?: readonly string[] } = {}): string {
    return code === "" ? "" : readCode(code, this.newShell(start, args)).output;
  }

  runShellScript(path: string, args: readonly string[], byFirstLine = false): string {
    if (!byFirstLine) {
      recordScript(path, "shell", this.context);
      this.command.asScript = { program: baseName(path), written: path, args: [...args], cwd: this.folder };
    }
    return readScript(path, this.newShell({}, [path, ...args]), byFirstLine).output;
  }

  runPowerShell(code: string): void {
    readPowerShell(code, this.started({}));
  }

  runsFile(path: string): void {
    recordScript(path, "other", this.context);
  }

  private access(kind: Access["kind"], paths: Paths, reach?: Reach): void {
    for (const path of [paths ?? []].flat()) if (path !== "-") recordAccess(path, { kind, ...reach }, this.context);
  }

  private started({ input = this.input, variables = [], remote = this.context.remote }: Start): Context {
    const context = deeper(this.context, { scope: this.context.scope.child(), input, remote });
    if (remote && !this.context.remote) context.scope.set(FOLDER, [unknown("$PWD")]);
    for (const [name = "", value = ""] of variables.map((variable) => variable.split(/=(.*)/s))) {
      context.scope.set(name, [value]);
      recordExport(name, value, context);
    }
    return context;
  }

  private newShell(start: Start, [name = "sh", ...args]: readonly string[]): Context {
    const context = this.started(start);
    const scope = context.scope.newProcess();
    scope.set("0", [name]);
    scope.set("@", args);
    scope.set(FOLDER, [folderOf(context)]);
    return { ...context, scope, function: undefined, loop: undefined };
  }
}

/** The folder in which a command works, after options such as git's `-C`. */
export const workingFolder = ({ cwd }: Command, { options }: Arguments): string =>
  options.reduce((folder, { role, value }) => (role === "folder" && value ? absolute(value, folder) : folder), cwd);
