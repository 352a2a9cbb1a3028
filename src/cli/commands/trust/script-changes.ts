import { execa } from "execa";
import type { Approval } from "../../../config/trust/approval.js";
import type { TrustRecord } from "../../../config/trust/record.js";
import { MAX_SCRIPT_BYTES, SCRIPT_TEXTS, verifiedText } from "../../../config/trust/script-texts.js";
import type { Store } from "../../../state/store.js";

/** A file whose content is in no approved version. */
export interface ScriptChange {
  path: string;
  /** The approved text: empty for a new file, and undefined where it cannot be had. */
  before?: string;
  /** Undefined for a file that is missing, binary or too large. */
  after?: string;
}

const COMMITS_SEARCHED = 20;

export async function scriptChanges(
  paths: readonly string[],
  { layer, scripts, texts }: Approval,
  record: TrustRecord | undefined,
  store: Store,
): Promise<ScriptChange[]> {
  const kept = store.read(SCRIPT_TEXTS, layer.identity)?.scripts ?? [];
  const approved = new Map(Object.entries(record?.scripts ?? {}));
  const changes: ScriptChange[] = [];
  for (const path of paths.filter((each) => scripts.has(each))) {
    const digests = approved.get(path)?.filter((digest) => digest !== "absent") ?? [];
    const after = texts.find((script) => script.path === path)?.text;
    let before =
      digests.length === 0 ? "" : kept.find((old) => old.path === path && digests.includes(old.digest))?.text;
    if (after !== undefined) before ??= await textInGit(layer.root, path, digests);
    changes.push({ path, before, after });
  }
  return changes;
}

/**
 * Finds an approved text that was not kept among the file's latest commits. Its digest proves it to be the approved one.
 * These git commands run no filter or hook, and fetch nothing.
 */
async function textInGit(cwd: string, path: string, digests: readonly string[]): Promise<string | undefined> {
  const git = execa({
    cwd,
    env: { GIT_NO_LAZY_FETCH: "1", GIT_LITERAL_PATHSPECS: "1" },
    stdin: "ignore",
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: MAX_SCRIPT_BYTES,
    timeout: 5000,
    reject: false,
  });
  const commits = await git("git", ["rev-list", `--max-count=${COMMITS_SEARCHED}`, "HEAD", "--", path]);
  if (commits.failed) return undefined;
  for (const commit of Buffer.from(commits.stdout).toString().split("\n").filter(Boolean)) {
    const blob = await git("git", ["cat-file", "blob", `${commit}:./${path}`]);
    const text = blob.failed ? undefined : verifiedText(blob.stdout, digests);
    if (text !== undefined) return text;
  }
  return undefined;
}
