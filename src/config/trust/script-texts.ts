import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import * as shape from "../../state/shape.js";
import type { Format, Store } from "../../state/store.js";

export const MAX_SCRIPT_BYTES = 256 * 1024;
const MAX_WORKSPACE_BYTES = 8 * MAX_SCRIPT_BYTES;

/** One version of a script. Its path is relative to the workspace root. */
export interface ScriptText {
  path: string;
  digest: string;
  text: string;
}

/**
 * The text of each script as it was approved last, by the workspace's identity. It serves only to show a later change,
 * and is kept apart from the record of trust, which every call reads.
 */
export const SCRIPT_TEXTS: Format<{ scripts: ScriptText[] }> = {
  area: "scripts",
  version: 1,
  shape: shape.fields({
    scripts: shape.list(shape.fields({ path: shape.text, digest: shape.text, text: shape.text })),
  }),
};

/** The bytes as text, if they are text and have one of these digests. */
export function verifiedText(bytes: Uint8Array, digests: readonly string[]): string | undefined {
  if (!isUtf8(bytes) || bytes.includes(0)) return undefined;
  return digests.includes(createHash("sha256").update(bytes).digest("hex")) ? Buffer.from(bytes).toString() : undefined;
}

/** Undefined for a file that is binary, too large or unreadable, or that no longer has this digest. */
export function readScriptText(file: string, digest: string): string | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_SCRIPT_BYTES ? verifiedText(readFileSync(file), [digest]) : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps these texts in place of the earlier ones of their paths. Past the workspace's bound, the oldest are dropped. */
export function keepScriptTexts(store: Store, identity: string, texts: readonly ScriptText[]): void {
  if (texts.length === 0) return;
  store.update(SCRIPT_TEXTS, identity, (kept) => {
    const others = kept?.scripts.filter(({ path }) => !texts.some((newer) => newer.path === path)) ?? [];
    let bytes = 0;
    return {
      scripts: [...texts, ...others].filter(({ text }) => (bytes += Buffer.byteLength(text)) <= MAX_WORKSPACE_BYTES),
    };
  });
}
