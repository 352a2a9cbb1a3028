import { currentBranch, defaultBranch } from "../../paths/git-branch.js";
import { absolute, statOf } from "../../shell/paths.js";
import { sortedArguments } from "../../shell/pattern.js";
import { workingFolder } from "../../shell/use.js";
import { oncePerCall, type JudgedCommand, type Rule, type Scene } from "../rule.js";

/** A word that reads as a path, and not as a branch. */
const PATH =
  /^(\.|:\/)|\*|\/$|\.([cm]?[jt]sx?|json|ya?ml|toml|lock|md|txt|py|rb|go|rs|java|[ch](pp)?|css|html|sh|sql)$/;

const BRANCH = /^(feat(ure)?|(bug|hot)?fix|chore|release|upgrade|dependabot|renovate|origin)[/-]/;

function checksOutFiles(command: JudgedCommand): boolean {
  const { sorted, args, words } = command;
  const [, first, second] = words;
  if (sorted.has("--ours --theirs -b -B -t --track --orphan -p --patch")) return false;
  if (sorted.has("--pathspec-from-file") || (args.includes("--") && args.at(-1) !== "--")) return true;
  if (first === undefined || second !== undefined) return second !== undefined;
  return (
    (PATH.test(first) && !BRANCH.test(first)) ||
    statOf(absolute(first, workingFolder(command, sorted)))?.isFile() === true
  );
}

/** For each git command, by its arguments, the branch that an earlier command of the call has switched to. */
const switchedBranches = oncePerCall(({ reading }) => {
  const branches = new Map<readonly string[], string | undefined>();
  let branch: string | undefined;
  for (const command of reading.commands.filter(({ program }) => program === "git")) {
    const sorted = sortedArguments(command);
    const [verb, name] = sorted.operands.map(({ word }) => word);
    if (verb === "checkout" || verb === "switch") branch = sorted.values("-b -B -c")[0] ?? name;
    branches.set(command.args, branch);
  }
  return branches;
});

function pushesToDefaultBranch(command: JudgedCommand, scene: Scene): boolean {
  const folder = workingFolder(command, command.sorted);
  const [, remote = "origin", ...refspecs] = command.words;
  const current = switchedBranches(scene).get(command.args) ?? currentBranch(folder);
  const defaults = ["main", "master", defaultBranch(folder, remote) ?? "trunk"];
  const targets = (refspecs.length > 0 ? refspecs : ["HEAD"]).map((refspec) =>
    refspec.replace(/^.*:|^\+/, "").replace(/^(refs\/)?heads\//, ""),
  );
  return (
    command.sorted.has("--all --branches") ||
    targets.some((name) => defaults.includes(/^(HEAD|@)$/.test(name) ? (current ?? "") : name))
  );
}

const isReal = ({ sorted }: JudgedCommand): boolean => !sorted.has("-n");

export const GIT_RULES: readonly Rule[] = [
  {
    id: "git-reset",
    reason: "git reset would discard uncommitted changes. Keep them with git stash first, or use git reset --keep.",
    runs: ["git reset --hard|--merge", "git read-tree --reset -u"],
    examples: { match: ["git reset --hard", "git -C a reset HEAD~1 --har"], pass: ["git reset --soft HEAD~1"] },
  },
  {
    id: "git-clean",
    reason: "git clean would delete untracked files. git clean -n lists them, and git stash -u keeps them.",
    runs: ["git clean -f|--force", "git -c=clean.require* clean"],
    when: isReal,
    examples: { match: ["git clean -xdf", "git -c clean.requireForce=false clean -d"], pass: ["git clean -nfd"] },
  },
  {
    id: "git-checkout-files",
    reason: "git checkout would discard uncommitted changes to those files. git stash keeps them.",
    runs: ["git checkout"],
    when: checksOutFiles,
    examples: {
      match: ["git checkout .", "git checkout -- a", "git checkout HEAD~2 a", "git checkout src/a.ts"],
      pass: ["git checkout main", "git checkout -b fix origin/main", "git checkout --conflict diff3 topic"],
    },
  },
  {
    id: "git-restore",
    reason: "git restore would discard uncommitted changes. git stash keeps them, and --staged only unstages.",
    runs: ["git restore"],
    when: ({ sorted }) =>
      (!sorted.has("-S --staged") || sorted.has("-W --worktree")) && !sorted.has("-p --patch --ours --theirs"),
    examples: { match: ["git restore .", "git restore -SW a"], pass: ["git restore --staged ."] },
  },
  {
    id: "git-force-checkout",
    reason: "forcing this git command would discard uncommitted changes. Commit or stash them first.",
    runs: [
      "git checkout|switch|checkout-index -f|--force|--discard-changes",
      "git worktree remove -f|--force",
      "git submodule deinit -f|--force",
    ],
    examples: { match: ["git switch -f main", "git worktree remove --force ../w"], pass: ["git worktree remove ../w"] },
  },
  {
    id: "git-force-push",
    reason: "a forced push can destroy commits on the remote. On a topic branch, use --force-with-lease.",
    runs: ["git push|send-pack"],
    when: (command) =>
      isReal(command) && (command.sorted.has("-f --force --mirror") || command.words.some((word) => /^\+./.test(word))),
    examples: {
      match: ["git push -uf origin a", "git push origin +a"],
      pass: ["git push -n -f", "git push origin a-f"],
    },
  },
  {
    id: "git-force-push-default",
    reason: "this would rewrite the default branch, which others build on. Push a topic branch, or use git revert.",
    runs: ["git push --force-with-lease"],
    when: (command, scene) => isReal(command) && pushesToDefaultBranch(command, scene),
    examples: {
      match: ["git push --force-with-lease origin HEAD:main", "git switch main && git push --force-with-lease"],
      pass: ["git push --force-with-lease", "git push --force-with-lease origin main:topic"],
    },
  },
  {
    id: "git-delete-remote",
    reason: "git push would delete a branch or tag on the remote. Ask the user to do that.",
    runs: ["git push"],
    when: (command) =>
      isReal(command) && (command.sorted.has("-d --delete --prune") || command.words.some((word) => /^:./.test(word))),
    examples: { match: ["git push origin :a", "git push origin --delete a"], pass: ["git push origin a:b"] },
  },
  {
    id: "git-delete-branch",
    reason: "git branch -D deletes commits that were never merged. git branch -d deletes only a merged branch.",
    runs: ["git branch -D", "git branch -d|--delete -f|--force"],
    examples: { match: ["git branch -D a", "git branch --delete --force a"], pass: ["git branch -d a"] },
  },
  {
    id: "git-drop-stash",
    reason: "this would delete stashed work. git stash pop applies an entry before it drops it.",
    runs: ["git stash drop|clear"],
    examples: { match: ["git stash clear"], pass: ["git stash pop", "git stash push -m drop"] },
  },
  {
    id: "git-drop-history",
    reason: "this would rewrite history, or drop commits that can still be recovered. Ask the user to run it.",
    runs: [
      "git filter-branch|filter-repo|prune",
      "git-filter-repo|bfg",
      "git reflog expire|delete|drop",
      "git update-ref -d",
      "git gc --prune=now|--prune=all",
    ],
    when: ({ sorted }) => !sorted.has("-n --analyze --version"),
    examples: { match: ["git reflog expire --all", "git gc --prune=now"], pass: ["git gc", "git remote prune origin"] },
  },
];
