import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { JournalReader } from "../../../state/journal-reader.js";
import { entriesOf, linesOf, type LoggedCall } from "../../../state/log-reader.js";
import { LOG } from "../../../state/log.js";
import { userStore } from "../../location.js";
import { matcherOf, type LogFilter } from "../../log-filter.js";
import { listView } from "./list-view.js";

export interface LogsOptions extends LogFilter {
  hook?: string;
  failures?: boolean;
  decision?: string;
  limit?: number;
  follow?: boolean;
  json?: boolean;
}

type Filter = (entries: Iterable<LoggedCall>) => Iterable<LoggedCall>;

const POLL_MS = 200;
const WRITE_CHARS = 32 * 1024;

export async function listLogs(options: LogsOptions): Promise<void> {
  const { limit = 20, follow, json } = options;
  const reader = new JournalReader(userStore(true), LOG);
  const filter = filterOf(options);
  const view = json ? jsonLines : listView();
  const unread = () => filter(entriesOf(reader.lines()));
  const shown = await print(limit === Infinity ? unread() : latest(reader, filter, limit), view);
  if (shown === 0 && !json && !follow)
    console.log(
      reader.files().length > 0 ? "Nothing in the log matches." : "Nothing is logged yet. Each `hookrun fire` will be.",
    );
  while (follow) {
    await setTimeout(POLL_MS);
    await print(unread(), view);
  }
}

export const jsonLines = (entry: LoggedCall): string =>
  linesOf(entry)
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");

/** A filter that keeps the matching entries, and in each only the matching hooks. */
function filterOf({ hook, failures, decision, ...selection }: LogsOptions): Filter {
  const isSelected = matcherOf(selection);
  return function* (entries) {
    for (const entry of entries) {
      if (!isSelected(entry.first) || (decision && entry.call?.decision !== decision)) continue;
      const hooks = entry.hooks.filter(
        (line) => (hook === undefined || line.hook === hook) && (!failures || line.failure),
      );
      const standsAlone = hook === undefined && (!failures || entry.telemetry || entry.call?.error);
      if (hooks.length > 0 || standsAlone) yield { ...entry, hooks };
    }
  };
}

/**
 * The last `limit` matching entries. Older files are read only if the newer ones hold too few. The reader is left at
 * the end of every file, ready for `--follow`.
 */
function latest(reader: JournalReader, filter: Filter, limit: number): LoggedCall[] {
  let found: LoggedCall[] = [];
  for (const file of reader.files().reverse()) {
    const wanted = limit - found.length;
    if (wanted === 0) {
      file.skipToEnd();
      continue;
    }
    let older: LoggedCall[] = [];
    for (const entry of filter(entriesOf(file.lines())))
      if (older.push(entry) === 2 * wanted) older = older.slice(wanted);
    found = [...older.slice(-wanted), ...found];
  }
  return found;
}

/** Waits for a slow reader, so that memory stays flat. Returns the number of entries. */
async function print(entries: Iterable<LoggedCall>, view: (entry: LoggedCall) => string): Promise<number> {
  let [count, text] = [0, ""];
  const flush = async () => {
    if (text !== "" && !process.stdout.write(text)) await once(process.stdout, "drain");
    text = "";
  };
  for (const entry of entries) {
    count++;
    text += view(entry);
    if (text.length > WRITE_CHARS) await flush();
  }
  await flush();
  return count;
}
