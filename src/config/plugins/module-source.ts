import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { eventNamed, misspeltEvent } from "../../protocol/events.js";

/**
 * The events that a module seems to handle, judging by its source text. They stand in for what it registers while it is
 * not allowed to run, or fails to load.
 */
export type PresumedHandlers = { event: string; critical: boolean }[];

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["'`](\.\.?\/[^"'`$\n]*)["'`]/g;
const REGISTRATION = /(\bapi\.)?\bon\(\s*["'`]([\w:.-]+)["'`]|\bregisterContextProvider\(/g;
const CRITICAL = /\bcritical["']?\s*:\s*(?!\s|["']?false)|\bfallback["']?\s*:\s*["'`]error/;
/** What `require` tries after a path. */
const ENDINGS = ["", ".js", ".json", "/index.js"];

/** Reads a module, and all that it imports by a relative path, as text. None of it runs. `data` are the JSON files. */
export function readModule(entry: string): { files: string[]; data: string[]; outline: PresumedHandlers } {
  const data = new Set<string>();
  const files = new Set([entry]);
  const texts: string[] = [];
  for (const file of files) {
    const text = sourceOf(file);
    texts.push(text);
    for (const [, written = ""] of text.matchAll(RELATIVE_IMPORT)) {
      const path = resolve(dirname(realpathSync.native(file)), written);
      // A missing file is listed too, so that it cannot be added unnoticed.
      const found = ENDINGS.map((ending) => path + ending).find((name) => existsSync(name) && statSync(name).isFile());
      (found?.endsWith(".json") ? data : files).add(found ?? path);
    }
  }
  return { files: [...files], data: [...data], outline: presumedHandlersOf(texts.join("\n")) };
}

/**
 * A `critical` in the source is assigned to the registration before it. If it comes before the first registration, it
 * applies to all of them. If there is no registration, a critical before-tool-call hook is presumed.
 */
function presumedHandlersOf(source: string): PresumedHandlers {
  const calls = [...source.matchAll(REGISTRATION)].filter(
    ([, onApi, name]) => name === undefined || onApi !== undefined || !eventNamed(name).custom,
  );
  const allCritical = CRITICAL.test(source.slice(0, calls[0]?.index));
  if (calls.length === 0) return allCritical ? [{ event: "before-tool-call", critical: true }] : [];
  return calls.map(({ 2: name = "user-prompt-submit", index }, at) => {
    const event = misspeltEvent(name) ?? eventNamed(name);
    const critical = allCritical || CRITICAL.test(source.slice(index, calls[at + 1]?.index));
    return { event: event.name, critical: critical && !event.observer };
  });
}

function sourceOf(file: string): string {
  try {
    return statSync(file).isFile() ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}
