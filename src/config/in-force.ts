import { join } from "node:path";
import type { Warning } from "../protocol/response.js";
import type { Store } from "../state/store.js";
import { Versions, type Version } from "./accepted.js";
import type { Source } from "./discover.js";
import { formatProblem, type Problem } from "./problem.js";
import { TRUST, type TrustRecord } from "./trust.js";

/** `unneeded`: global, or given by --config. `assumed`: for this call. `changed`: an approved, older version is in force. */
export type Trust = "unneeded" | "assumed" | "always" | "approved" | "changed" | "untrusted";

export interface Choice {
  trust: Trust;
  /** Where scripts are bound to approved versions. */
  record?: TrustRecord;
  version?: Version;
  /** Why the file on disk cannot be used. */
  unreadable?: Problem;
  notices: Warning[];
}

export interface Stance {
  /** Take each workspace as it is on disk, for this call alone. */
  trust?: boolean;
  /** Read untrusted workspaces too, to show them. Their hooks are off. */
  inspect?: boolean;
}

/** Chooses the version of a layer that is in force. This is the one place where trust in a config is checked. */
export async function chooseVersion(source: Source, stance: Stance, store: Store): Promise<Choice> {
  const record = source.needsTrust ? store.read(TRUST, source.identity) : undefined;
  const trust = !source.needsTrust
    ? "unneeded"
    : stance.trust
      ? "assumed"
      : !record
        ? "untrusted"
        : record.always
          ? "always"
          : "approved";
  const choice: Choice = { trust, record: trust === "approved" ? record : undefined, notices: [] };
  const notice = (code: Warning["code"], message: string) => choice.notices.push({ code, message });
  const [file, ...shadowed] = source.files;

  if (trust === "untrusted") {
    notice(
      "untrusted",
      `${file ?? source.rules ?? source.root} is not trusted, so it is skipped. To review and allow it, run \`hookrun trust\` in ${source.root}.`,
    );
    if (!stance.inspect) return choice;
  }
  if (file === undefined) {
    if (record?.latest)
      notice(
        "vanished",
        `The trusted config ${join(source.root, record.latest.file)} is gone, and its hooks do not run. Restore it, or run \`hookrun untrust\` in ${source.root}.`,
      );
    return choice;
  }
  for (const other of shadowed) notice("config", `${other}  is ignored, because ${file} comes first. Merge the two.`);

  const versions = new Versions(store, source.scope === "global" || !source.needsTrust ? source.identity : source.root);
  const isApproved = (version: Version) => choice.record?.versions.includes(version.compiled.digest) ?? true;
  const current = await versions.onDisk(file);
  if ("compiled" in current && isApproved(current)) {
    if (trust !== "untrusted" && (trust !== "assumed" || !record)) versions.accept(current);
    return { ...choice, version: current };
  }

  choice.version = await versions.lastAccepted();
  if (choice.record && !(choice.version && isApproved(choice.version))) {
    const { latest } = choice.record;
    const approved = latest && (await versions.of(join(source.root, latest.file), latest.text));
    choice.version = approved && "compiled" in approved ? approved : undefined;
  }
  if ("problem" in current) {
    if (choice.version)
      notice("config", `${formatProblem(file, current.problem)} Its last accepted version stays in force.`);
    return { ...choice, unreadable: current.problem };
  }
  notice(
    "unapproved",
    `${file} has changed, and the approved version stays in force. To review the change, run \`hookrun trust\` in ${source.root}.`,
  );
  return { ...choice, trust: "changed" };
}
