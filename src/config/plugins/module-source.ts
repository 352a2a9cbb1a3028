import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { eventNamed, misspeltEvent } from "../../protocol/events.js";

/** The events that a module seems to handle. It stands in for what the module registers, while that may not or cannot be run. */
export type PresumedHandlers = { event: string; critical: boolean }[];

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["'`](\.\.?\/[^"'`$\n]*)["'`]/g;
const REGISTRATION = /(\bapi\.)?\bon\(\s*["'`]([\w:.-]+)["'`]|\bregisterContextProvider\(/g;
const CRITICAL = /\bcritical["']?\s*:\s*(?!\s|["']?false)|\bfallback["']?\s*:\s*["'`]error/;
/** What `require` tries after a path. */
const ENDINGS = ["", ".js", ".json", "/index.js"];

/** Reads a module, and all that it imports by a relative path, as text. None of it runs. */
export function readModule(entry: string): { files: string[]; outline: PresumedHandlers } {
  const files = new Set([entry]);
  const texts: string[] = [];
  for (const file of files) {
    const text = sourceOf(file);
    texts.push(text);
    for (const [, written = ""] of text.matchAll(RELATIVE_IMPORT)) {
      const path = resolve(dirname(realpathSync.native(file)), written);
      // One that is missing is listed too, so that it cannot appear unnoticed. JSON is data, not code.
      const found = ENDINGS.map((ending) => path + ending).find((name) => existsSync(name) && statSync(name).isFile());
      if (!found?.endsWith(".json")) files.add(found ?? path);
    }
  }
  return { files: [...files], outline: presumedHandlersOf(texts.join("\n")) };
}

/** `critical` belongs to the registration before it. With none before it, it may belong to any; with none at all, to a tool guard. */
function presumedHandlersOf(source: string): PresumedHandlers {
  const calls = [...source.matchAll(REGISTRATION)].filter(
    ([, onApi, name]) => name === undefined || onApi !== undefined || !eventNamed(name).custom,
  );
  const unplaced = CRITICAL.test(source.slice(0, calls[0]?.index));
  if (calls.length === 0) return unplaced ? [{ event: "before-tool-call", critical: true }] : [];
  return calls.map(({ 2: name = "user-prompt-submit", index }, at) => {
    const event = misspeltEvent(name) ?? eventNamed(name);
    const critical = unplaced || CRITICAL.test(source.slice(index, calls[at + 1]?.index));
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
