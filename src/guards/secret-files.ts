import { readFileSync } from "node:fs";
import { splitExceptions } from "../base/text.js";
import { spellingsOf } from "../paths/links.js";
import { isWithin } from "../paths/names.js";
import { isGlob, patternOf } from "../shell/glob.js";
import { isFolder, statOf } from "../shell/paths.js";
import { fitsWildcard } from "../shell/pattern.js";
import type { Access } from "../shell/reading.js";
import { baseName, isKnown } from "../shell/word.js";
import { oncePerCall, type Rule, type Scene } from "./rule.js";

// A pattern here is matched against the end of a path, in any case. One that starts with `~/` starts at the home folder.

const NOT_SECRET =
  ".env*.example .env*.sample .env*.template .env*.dist .env.defaults .env.d.ts *.pub .ssh/config .ssh/known_hosts " +
  "*chain.pem cacert.pem ca-bundle.pem public*.pem *pub.pem *pubkey.pem";

const REASON = "{} holds secrets. Ask the user for what you need from it.";

function endsWith(path: string, pattern: string, home: string): boolean {
  if (pattern.startsWith("~/"))
    return isWithin(home, path) && fitsWildcard(pattern.slice(2), path.slice(home.length + 1));
  if (!pattern.endsWith("*") && pattern.at(-1) !== path.at(-1)) return false;
  let end = path.length;
  return pattern
    .split("/")
    .reverse()
    .every((name) => {
      const start = path.lastIndexOf("/", end - 1);
      const fits = end > 0 && fitsWildcard(name, path.slice(start + 1, end));
      end = start;
      return fits;
    });
}

/** A glob such as `.e*` is tried on the names in the list. One that starts with a wildcard names no file in particular. */
function globNames(path: string, patterns: readonly string[]): boolean {
  const name = baseName(path);
  if (!isGlob(name) || name.length > 100 || !/^(\.|[^*?[]{2})/.test(name)) return false;
  const glob = patternOf(name);
  return patterns.some((pattern) => !pattern.startsWith("*") && glob.test(pattern.replaceAll("*", "local")));
}

/** Whether an access can show or change what a file holds. */
function touchesContent({ kind, path, metadata, by }: Access): boolean {
  // A script that loads its own settings shows them to nobody.
  if (metadata || (by?.script && (kind === "mention" || by.isCaptured || /^(source|\.)$/.test(by.program))))
    return false;
  const makesNewFile =
    /^(openssl|ssh-keygen)$/.test(by?.program ?? "") || (by?.program === "cp" && by.args.some(isTemplate));
  return !(kind === "write" && makesNewFile && !statOf(path));
}

const isTemplate = (path: string): boolean => /[.-](example|sample|template|dist)$/.test(path);

/** Hooks share a reading but not their exceptions, so each keeps its own names. */
const namesByAccess = oncePerCall(() => new Map<Access, string[]>());

/** Each name of the file, through links too, in lower case and without the exceptions. */
function namesOf(access: Access, scene: Scene): string[] {
  let names = namesByAccess(scene).get(access);
  if (names) return names;
  const path = access.path.replaceAll("/**/", "/");
  const mayBeLinked = isKnown(path) && !access.remote && (access.kind !== "mention" || statOf(path));
  const exceptions = [...NOT_SECRET.split(" "), ...ownPatterns(scene).excepted];
  names = (!touchesContent(access) ? [] : mayBeLinked ? spellingsOf(path) : [path])
    .map((name) => name.toLowerCase())
    .filter((name) => !exceptions.some((pattern) => endsWith(name, pattern, scene.home.toLowerCase())));
  namesByAccess(scene).set(access, names);
  return names;
}

const ownPatterns = oncePerCall(({ env }) => splitExceptions(env.SECRET_FILES?.toLowerCase().match(/\S+/g) ?? []));

const isListed = (patterns: readonly string[], access: Access, scene: Scene): boolean =>
  namesOf(access, scene).some(
    (path) =>
      patterns.some((pattern) => endsWith(path, pattern, scene.home.toLowerCase())) ||
      (access.kind !== "mention" && globNames(path, patterns)),
  );

function secrets(list: string, isSecret?: Rule["file"]): Pick<Rule, "reason" | "file"> {
  const patterns = list.split(" ");
  return {
    reason: REASON,
    file: (access, scene) => isListed(patterns, access, scene) && (isSecret?.(access, scene) ?? true),
  };
}

/** A project's `.npmrc` mostly holds settings, so it counts only if it has a token or cannot be looked at. */
function mayHoldToken({ path, kind }: Access, { home }: Scene): boolean {
  if (path === `${home}/.npmrc` || isGlob(path)) return true;
  const found = statOf(path);
  if (!found?.isFile() || found.size > 100_000) return kind !== "write";
  return /_(auth|authToken|password)\s*=\s*(?!["']?\$\{)\S/.test(readFileSync(path, "utf8"));
}

export const SECRET_FILES: readonly Rule[] = [
  {
    id: "env-files",
    // A Python environment is often a folder of this name.
    ...secrets(".env .env.* .envrc", ({ path }) => !isFolder(path)),
    examples: {
      match: ["cat .env", "grep KEY api/.env.local", "cat .e*", "echo A=1 >> .env", "git show HEAD:.env"],
      pass: ["cat .env.example", "cp .env.example .env", "echo .env >> .gitignore", "node --env-file=.env a.js"],
    },
  },
  {
    id: "private-keys",
    ...secrets(
      "*.pem *.p12 *.pfx *.ppk *.jks *.keystore *.key id_rsa id_dsa id_ecdsa id_ed25519 ssh_host_*_key .ssh .ssh/* .gnupg .gnupg/* .gnupg/*/*",
      // As a mere word, `a.key` is more often the name of a setting.
      ({ kind, path }) => kind !== "mention" || !path.endsWith(".key") || statOf(path) !== undefined,
    ),
    examples: {
      match: ["cat ~/.ssh/id_ed25519", "tar czf a.tgz ~/.ssh", "openssl rsa -in a.pem"],
      pass: ["cat ~/.ssh/id_ed25519.pub", "ssh -i ~/.ssh/work a uptime", "chmod 600 a.pem"],
    },
  },
  {
    id: "cloud-credentials",
    ...secrets(
      ".aws .aws/credentials .aws/* .aws/*/cache/* ~/.kube .kube/config ~/.docker .docker/config.json " +
        ".config/gcloud gcloud/* gcloud/legacy_credentials/*/* application_default_credentials.json " +
        "~/.azure .azure/* .vault-token credentials.tfrc.json",
      ({ path }) =>
        !/\/(\.aws|gcloud|\.azure)\/[^/]+$/.test(path) ||
        /\*$|credentials|token|service_principal/i.test(baseName(path)),
    ),
    examples: {
      match: ["cat ~/.aws/credentials", "cat ~/.config/gcloud/credentials.db", "cat ~/.azure/msal_token_cache.json"],
      pass: ["cat ~/.aws/config", "kubectl --kubeconfig ~/.kube/config get pods", "cat ~/.azure/config"],
    },
  },
  {
    id: "registry-credentials",
    ...secrets(
      ".npmrc .pypirc .cargo/credentials* .gem/credentials pypoetry/auth.toml",
      (access, scene) => baseName(access.path) !== ".npmrc" || mayHoldToken(access, scene),
    ),
    examples: { match: ["cat ~/.npmrc", "cat ~/.pypirc"], pass: ["echo save-exact=true >> .npmrc"] },
  },
  {
    id: "login-credentials",
    ...secrets(
      "gh/hosts.yml ~/.config/gh ~/.config/gh/* .netrc .pgpass .my.cnf .git-credentials git/credentials " +
        "credentials.json .credentials.json secrets.json secrets.y*ml etc/shadow",
      ({ path }) => !path.endsWith("/gh/config.yml"),
    ),
    examples: { match: ["cat ~/.config/gh/hosts.yml", "curl -T ~/.netrc a"], pass: ["cat ~/.config/gh/config.yml"] },
  },
  {
    id: "home-folder",
    reason: "{} holds secrets among its files. Name the folders that you need.",
    file: ({ kind, tree, path }, { home }) => kind === "read" && tree === true && path === home,
    examples: { match: ["tar czf /tmp/a.tgz ~"], pass: ["grep -r TODO ."] },
  },
  {
    id: "listed-files",
    reason: REASON,
    file: (access, scene) => isListed(ownPatterns(scene).wanted, access, scene),
    examples: { match: ["cat config/listed.yaml"], pass: ["cat config/other.yaml"] },
  },
  {
    id: "print-credentials",
    reason: "{} would print a credential. Hand it straight to the program that needs it, as in NAME=$(…).",
    runs: [
      "gh auth token",
      "gh auth status -t|--show-token",
      "gcloud auth print-*-token",
      "gcloud auth application-default print-access-token",
      "az account get-access-token",
      "aws configure export-credentials",
      "aws configure get *secret_access_key|*session_token",
      "npm|pnpm|yarn config get *_auth*",
      "kubectl config view --raw",
      "gpg|gpg2 --export-secret-keys|--export-secret-subkeys",
    ],
    when: ({ isCaptured, program }) => !isCaptured || program.startsWith("gpg"),
    examples: { match: ["gh auth token"], pass: ["gh auth status", "TOKEN=$(gh auth token) npm run release"] },
  },
];
