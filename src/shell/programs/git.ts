import { quoted } from "../../base/text.js";
import type { Program, Rows, Use } from "./program.js";
import { codeIn, wrapper } from "./wrappers.js";
import { applyDiff, transfers } from "./writers.js";

/** Settings and variables whose value git hands to a shell. */
const CODE_SETTING = /^(core\.(pager|editor|sshcommand|fsmonitor)|sequence\.editor|diff\.external|pager\.\w+)$/i;
const CODE_VARIABLES = ["GIT_SSH_COMMAND", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_EXTERNAL_DIFF"];

function followSettings(use: Use): void {
  // The variable is emptied for its own code, which may well run git.
  for (const name of CODE_VARIABLES) use.runCode(use.variable(name) ?? "", { variables: [`${name}=`] });
  use.args.forEach((setting, at) => {
    if (use.args[at - 1] !== "-c") return;
    const [name = "", value = ""] = setting.split(/=(.*)/s);
    if (CODE_SETTING.test(name)) use.runCode(value);
    const called = name.startsWith("alias.") ? use.args.indexOf(name.slice("alias.".length), at) : -1;
    if (called === -1) return;
    const code = value.startsWith("!") ? value.slice(1) : `git ${value}`;
    use.runCode([code, ...use.args.slice(called + 1).map(quoted)].join(" "));
  });
}

/** A subcommand that touches no file of the working tree by name. */
const noFiles = (values = "", reads?: string): Program => ({ values, reads, does: () => undefined });

const pathsAfterDashes = (use: Use): string[] =>
  use.args.includes("--") ? use.args.slice(use.args.indexOf("--") + 1) : [];

/** A subcommand that shows what files hold, unless it is asked for their names alone. */
const showing = (isShown: (use: Use) => boolean): Program => ({
  values: "-n -S -G -L --author --grep --since --until --max-count --diff-filter",
  writes: "--output",
  does(use) {
    if (isShown(use) && !use.has("--stat --name-only --name-status --quiet --numstat"))
      use.mention(use.operands.filter((word) => !/^:(!|\^|\(exclude)/.test(word)));
  },
});

export const GIT: Rows = {
  git: {
    values: "-c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source",
    folder: "-C",
    settings: "-c --config-env --exec-path --git-dir --upload-pack --receive-pack --open-files-in-pager --output",
    ownOptions: true,
    always: followSettings,
  },
  "git status, git check-ignore, git check-attr, git ls-tree, git update-index, git reset, git remote": noFiles(),
  "git ls-files": {
    values: "-x --exclude",
    does(use) {
      if (use.operands.length > 0) return use.operands.map((path) => `${path}\n`).join("");
      return use.has("-d -i --deleted --ignored") ? "**/?*\n" : "**/*\n";
    },
  },
  "git rev-parse": {
    does(use) {
      const root = use.has("--show-toplevel") ? use.repository() : undefined;
      return root && `${root}\n`;
    },
  },
  "git commit": {
    values: "-m -C -c -t --message --author --date --fixup --squash --trailer --cleanup",
    reads: "-F --file",
  },
  "git tag, git notes, git merge": noFiles("-m -s -X -u --message --strategy --strategy-option --sort", "-F --file"),
  "git branch": noFiles("-u --set-upstream-to --format --sort --points-at"),
  "git push": noFiles("-o --push-option --repo --receive-pack"),
  "git fetch, git pull": noFiles("-s -X -j --depth --strategy"),
  "git stash": noFiles("-m --message"),
  "git worktree": noFiles("-b -B --reason"),
  "git config": noFiles("--type", "-f --file"),
  "git switch": noFiles("-c -C --create --force-create --conflict --orphan"),
  "git checkout": {
    values: "-b -B --conflict --orphan --pathspec-from-file",
    does: (use) =>
      use.write(use.args.includes("--") ? pathsAfterDashes(use) : use.operands.slice(use.has("-b -B") ? Infinity : 1)),
  },
  "git restore": {
    values: "-s --source --conflict --pathspec-from-file",
    does: (use) => (!use.has("-S --staged") || use.has("-W --worktree") ? use.write(use.operands) : undefined),
  },
  "git clean": {
    values: "-e --exclude",
    does: (use) => (use.has("-n --dry-run") ? undefined : use.delete(use.operands.length > 0 ? use.operands : ".")),
  },
  "git rm": {
    does: (use) => (use.has("--cached -n --dry-run") ? undefined : use.delete(use.operands, { tree: use.has("-r") })),
  },
  "git mv": {
    does(use) {
      for (const { from, to } of use.has("-n --dry-run") ? [] : transfers(use)) {
        use.read(from);
        use.delete(from, { tree: true });
        use.write(to, { tree: true });
      }
    },
  },
  "git clone": {
    values: "-b -o -c -j --branch --depth --origin --config --filter --reference",
    does: (use) => use.write(use.operands[1]),
  },
  "git apply": {
    values: "-p --directory --exclude --include --whitespace",
    does(use) {
      const files = use.operands.filter((word) => word !== "-");
      use.read(files);
      if (use.has("--check --stat --numstat --cached")) return;
      for (const text of files.length > 0 ? files.map((file) => use.textOf(file)) : [use.input])
        applyDiff(use, text, Number(use.value("-p") ?? 1));
    },
  },
  "git diff, git show": showing(() => true),
  "git log": showing((use) => use.has("-p -u --patch")),
  "git grep": {
    values: "-e -A -B -C -m --max-depth",
    reads: "-f",
    does: (use) => use.mention(use.operands.slice(use.has("-e -f") ? 0 : 1).filter((word) => !word.startsWith(":"))),
  },
  "git archive, git format-patch": { values: "--format --prefix", writes: "-o --output --output-directory" },
  "git rebase": codeIn("-x --exec", "-s -X --onto --strategy --strategy-option"),
  "git difftool": codeIn("-x --extcmd", "-t --tool"),
  "git filter-branch": codeIn("--tree-filter --index-filter --env-filter --msg-filter --commit-filter"),
  "git bisect run": wrapper(),
  "git submodule foreach": {
    wraps: true,
    does(use) {
      const [first = "", ...rest] = use.operands;
      use.runCode([first, ...rest.map(quoted)].join(" "));
    },
  },
};
