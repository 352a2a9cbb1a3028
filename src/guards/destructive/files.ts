import { dirname } from "node:path";
import { memoize } from "../../base/memoize.js";
import { realPath } from "../../paths/links.js";
import { isWithin, partBelow } from "../../paths/names.js";
import { absolute } from "../../shell/paths.js";
import { sortedArguments } from "../../shell/pattern.js";
import type { Access } from "../../shell/reading.js";
import { baseName, firstUnknown, isKnown, shown } from "../../shell/word.js";
import { oncePerCall, type Rule, type Scene } from "../rule.js";

/** The end of a glob that takes everything in a folder, or everything hidden there. */
const EVERYTHING = /(\/\*\*)?\/(\*+|\.\*|\*\.\*|\.\?\?\*|\.\[[!^]\.\]\*|!\([^/]*\))$/;
const SYSTEM_FOLDER = /^\/([^/]*|(usr|var|System)\/(s?bin|lib(64)?|local|share|include|log|www|Library))$/;
const SYSTEM_FILE = /^\/(etc\/(passwd|shadow|group|sudoers|fstab)|boot\/.+|(usr\/)?s?bin\/[^/]+|proc\/sysrq-trigger)$/;
const TEMPORARY = /^(\/private)?\/(tmp|var\/tmp|var\/folders|dev\/shm)\/[^/]+/;
const CACHE = /^\/var\/(lib\/apt\/lists|cache\/(apt|apk|yum|dnf))(\/|$)/;
const HOME_CACHE =
  /^\/(\.cache\/.|Library\/Caches\/.|\.npm\/_|\.gradle\/caches|Library\/Developer\/Xcode\/DerivedData)/;
const BUILD_OUTPUT =
  /\/(node_modules|dist|build|target|out|coverage|__pycache__|\.(next|venv|cache|turbo|pytest_cache))$/;

/** Programs that take files away and lose none. */
const KEEPS_FILES = /^(mv|gmv|git|trash|trash-put|gzip|bzip2|xz|tar|zip)$/;

/** The folder whose whole content an access reaches, or the glob of a search below one. */
function treeOf({ path, tree }: Access): string | undefined {
  const folder = path.replace(EVERYTHING, "") || "/";
  return tree || folder !== path || path.includes("/**/") ? folder : undefined;
}

/** Makes a rule's test from a test of the tree that is deleted on this machine. */
const deletes =
  (test: (tree: string, scene: Scene, access: Access) => boolean): Rule["file"] =>
  (access, scene) => {
    const tree = access.kind === "delete" && !access.remote ? treeOf(access) : undefined;
    return tree !== undefined && test(tree, scene, access);
  };

const losesFiles = ({ by }: Access): boolean =>
  !by || !KEEPS_FILES.test(by.program) || (by.program === "git" && sortedArguments(by).has("-f --force"));

const clonedFolders = oncePerCall(({ reading }) => {
  const folders = reading.commands.flatMap((command) => {
    const operands = command.program === "git" ? sortedArguments(command).operands : [];
    const [verb, source = "", target = baseName(source).replace(/\.git$/, "")] = operands.map(({ word }) => word);
    return verb === "clone" ? absolute(target, command.cwd) : [];
  });
  return new Set(folders);
});

const realPathIn = oncePerCall(() => memoize(realPath));

/** A repository that the call has just made, or one that a test or a package brought, has no work of the user's. */
function isScratchRepository({ path }: Access, scene: Scene): boolean {
  const folder = path.slice(0, path.lastIndexOf("/.git"));
  const isInScratchFolder = /(^|\/)(\.?te?mp|node_modules|fixtures)\//.test(partBelow(scene.project, path) ?? "");
  return isTemporary(path, scene) || isInScratchFolder || clonedFolders(scene).has(folder);
}

/** Whether deleting a tree takes a folder with it, also through a link. Deleting a link itself takes nothing. */
function takes(tree: string, folder: string, { path }: Access, scene: Scene): boolean {
  const real = realPathIn(scene);
  if (isWithin(tree, folder) || !isKnown(tree)) return isWithin(tree, folder);
  return isWithin(tree === path ? `${real(dirname(tree))}/${baseName(tree)}` : real(tree), real(folder));
}

const isInProject = (path: string, { project, home }: Scene): boolean =>
  isWithin(project, path) && !isWithin(project, home);

/** What lies beside a project in a temporary folder is not itself temporary. */
function isTemporary(path: string, { project, home, env }: Scene): boolean {
  if (isWithin(project, path) || isWithin(home, path)) return false;
  if (env.TMPDIR && env.TMPDIR !== "/" && isWithin(env.TMPDIR, dirname(path))) return true;
  const top = TEMPORARY.exec(path)?.[0];
  return top !== undefined && !isWithin(top, project);
}

const isCache = (path: string, { home }: Scene): boolean =>
  CACHE.test(path) || (isWithin(home, path) && HOME_CACHE.test(path.slice(home.length)));

const ASK = "If that is really needed, ask the user to run it.";

export const FILE_RULES: readonly Rule[] = [
  {
    id: "delete-home",
    reason: `deleting {} would take the home folder or the whole file system. ${ASK}`,
    file: deletes((tree, scene, access) => takes(tree, scene.home, access, scene)),
    examples: { match: ["rm -rf ~", "rm -rf /*", "find ~ -delete", "mv ~ /tmp/x"], pass: ["rm ~/notes.txt"] },
  },
  {
    id: "delete-project",
    reason: "deleting {} would take the whole project. Name the files or folders that should go.",
    file: deletes((tree, scene, access) => losesFiles(access) && takes(tree, scene.project, access, scene)),
    examples: { match: ["rm -rf .", "rm -rf ./*", "find . -type f -delete"], pass: ["rm -rf dist/*", "mv * old/"] },
  },
  {
    id: "delete-repository",
    reason: `deleting {} would lose the repository's history. ${ASK}`,
    file: (access, scene) =>
      access.kind === "delete" &&
      /\/\.git(\/(objects(\/pack)?|refs(\/heads)?|logs|HEAD|packed-refs))?$/.test(treeOf(access) ?? access.path) &&
      !isScratchRepository(access, scene),
    examples: {
      match: ["rm -rf .git", "rm -r .git/objects/*"],
      pass: ["rm .git/index.lock", "rm -rf /tmp/clone/.git", "git clone ../a.git && rm -rf a/.git"],
    },
  },
  {
    id: "delete-unknown",
    reason: "the place of {} cannot be known before it is deleted. Write the path out.",
    file: deletes(
      (tree, _, access) =>
        firstUnknown(tree.replace(/^\//, "")) === 0 &&
        (access.tree === true || tree.includes("/**/")) &&
        losesFiles(access) &&
        !BUILD_OUTPUT.test(tree) &&
        // A variable with a default is judged by that default.
        !/^\$\{\w+:?[-=][^}]/.test(shown(tree)),
    ),
    examples: {
      match: ['rm -rf "$TARGET/"', "cat list | xargs rm -r"],
      pass: ['rm -rf "$APP/node_modules"', 'rm -rf "${OUT:-build}"', 'd=$(mktemp -d); rm -rf "$d"', 'rm "$FILE"'],
    },
  },
  {
    id: "delete-outside",
    reason: `{} is outside the project and the temporary folders, so it may not be deleted. ${ASK}`,
    file: deletes((tree, scene, access) => {
      if (firstUnknown(tree) === 0 || isInProject(tree, scene) || isTemporary(tree, scene) || isCache(tree, scene))
        return false;
      // Moving a folder and mirroring into one are ordinary, except with the system's own.
      return (
        (losesFiles(access) && access.by?.program !== "rsync") || (access.tree === true && SYSTEM_FOLDER.test(tree))
      );
    }),
    examples: {
      match: ["rm -rf ~/Documents", "cd /etc && rm -r nginx", "find / -name '*.log' -delete", "mv /etc /tmp/x"],
      pass: ["rm -rf /tmp/build-1", "rm -rf ~/.cache/pip", "mv ~/Downloads/a .", "rsync -a --delete dist/ /srv/site/"],
    },
  },
  {
    id: "delete-remote",
    reason: `deleting {} would take a system folder, a home or stored data of the other machine. ${ASK}`,
    file(access, { home }) {
      const tree = access.remote && access.kind === "delete" && losesFiles(access) ? treeOf(access) : undefined;
      if (tree === undefined || CACHE.test(tree) || TEMPORARY.test(tree) || BUILD_OUTPUT.test(tree)) return false;
      if (access.by?.parent?.program === "ssh")
        return tree.startsWith("/") && (tree.split("/").length <= 4 || /^\/var\/lib\//.test(tree));
      return SYSTEM_FOLDER.test(tree) || tree === home || /^\/var\/lib\//.test(tree);
    },
    examples: {
      match: ["ssh web 'sudo rm -rf /var/www'", "docker exec db rm -rf /var/lib/mysql"],
      pass: ["docker exec app rm -rf /app/cache", "ssh web rm -rf /tmp/upload"],
    },
  },
  {
    id: "system-files",
    reason: `changing {} can leave the machine unusable. ${ASK}`,
    file: ({ kind, path, remote }) => (kind === "write" || kind === "delete") && !remote && SYSTEM_FILE.test(path),
    examples: {
      match: ["echo > /etc/passwd", "sudo rm /boot/vmlinuz"],
      pass: ["cat /etc/passwd", "cp a /usr/local/bin/"],
    },
  },
  {
    id: "recursive-permissions",
    reason: "this would change the mode or owner of all of {}. Name the files that need it.",
    file(access, scene) {
      const tree = access.metadata && access.tree && !access.remote ? treeOf(access) : undefined;
      return (
        tree !== undefined && !isInProject(tree, scene) && (SYSTEM_FOLDER.test(tree) || isWithin(tree, scene.home))
      );
    },
    examples: { match: ["chmod -R 777 /", "sudo chown -R me /usr", "chmod -R 000 ~"], pass: ["chmod -R u+w ."] },
  },
  {
    id: "shred",
    reason: `this would wipe files beyond recovery. ${ASK}`,
    runs: ["mv"],
    when: ({ words }) => words.at(-1) === "/dev/null",
    file: ({ by, path, redirection }, scene) =>
      by?.program === "shred" &&
      !redirection &&
      isKnown(path) &&
      !isInProject(path, scene) &&
      !isTemporary(path, scene),
    examples: { match: ["shred -u ~/taxes.pdf", "mv src /dev/null"], pass: ["shred -u /tmp/token"] },
  },
];
