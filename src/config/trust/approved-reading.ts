import type { ConfigVersion } from "../compile/spec.js";
import type { TrustRecord } from "./record.js";

/**
 * What may run of a version that the first release read differently, as it read `3.10` as 3.1, and whose former reading
 * is approved. Many texts share that digest, so only the approved text itself is read as typed. The text of an earlier
 * approval was not kept, so such a version runs as it was read then.
 */
export async function approvedReading(
  version: ConfigVersion,
  { latest }: TrustRecord,
): Promise<ConfigVersion | undefined> {
  if (version.text === latest?.text) return version;
  const { compile } = await import("../compile/index.js");
  const approved = latest && (await compile(latest.file, latest.text));
  if (approved && "digest" in approved) {
    if (approved.digest === version.compiled.digest) return version;
    if ((approved.formerDigest ?? approved.digest) === version.compiled.formerDigest) return undefined;
  }
  const compiled = await compile(version.file, version.text, [], "formerData");
  return "problem" in compiled ? undefined : { ...version, compiled };
}
