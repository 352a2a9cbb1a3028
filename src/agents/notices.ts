import { fingerprint } from "../base/fingerprint.js";
import type { ErrorReport, Warning } from "../protocol/response.js";
import { fields, list, text } from "../state/shape.js";
import type { Format, Store } from "../state/store.js";

interface Notices {
  /** Fingerprints of the warnings already given, which are not repeated in this session or in this turn. */
  session: string[];
  turn: string[];
  /** Lines from events on which the agent shows nothing, kept for the next event on which it does. */
  waiting: string[];
}

const NOTICES: Format<Notices> = {
  area: "notices",
  version: 1,
  shape: fields({ session: list(text), turn: list(text), waiting: list(text) }),
};
const MAX_REMEMBERED = 100;
const MAX_WAITING = 20;
const MAX_WAITING_CHARS = 10_000;
const SOME_DROPPED = `hookrun: more than ${MAX_WAITING} notices were waiting, and the earliest are left out.`;

/** These describe the setup, not the call, and come with every response until it is mended. */
const SETUP_WARNINGS = ["config", "untrusted", "unapproved", "vanished", "rule", "state", "usage"];

interface NoticeOptions {
  store: Store;
  session: string | undefined;
  /** The agent shows a notice on this event. */
  canShow: boolean;
  newTurn: boolean;
}

/**
 * What to show the user now. A hook's own message is always shown, a warning once a turn, and one about the setup
 * once a session. What cannot be shown on this event waits for the next on which it can.
 */
export function noticeOf(
  warnings: readonly (Warning | ErrorReport)[],
  messages: readonly string[],
  { store, session, canShow, newTurn }: NoticeOptions,
): string | undefined {
  const hasNews = warnings.length + messages.length > 0;
  const stored = session !== undefined && (hasNews || canShow || newTurn) ? store.read(NOTICES, session) : undefined;
  if (!hasNews && !stored) return undefined;

  let lines: string[] = [];
  const advance = (before: Notices = { session: [], turn: [], waiting: [] }): Notices => {
    const told = { session: [...before.session], turn: newTurn ? [] : [...before.turn] };
    const news = warnings.filter(({ code, message }) => {
      const [list, mark] = [SETUP_WARNINGS.includes(code) ? told.session : told.turn, fingerprint(message)];
      return !list.includes(mark) && list.push(mark) > 0;
    });
    lines = [...new Set([...before.waiting, ...messages, ...news.map(({ message }) => `hookrun: ${message}`)])];
    return {
      session: told.session.slice(-MAX_REMEMBERED),
      turn: told.turn.slice(-MAX_REMEMBERED),
      waiting: canShow ? [] : bounded(lines),
    };
  };
  const changed = JSON.stringify(advance(stored)) !== JSON.stringify(stored);
  if (changed && session !== undefined) store.update(NOTICES, session, advance);
  return (canShow && lines.join("\n")) || undefined;
}

function bounded(lines: readonly string[]): string[] {
  const kept = lines.length > MAX_WAITING ? [SOME_DROPPED, ...lines.slice(-MAX_WAITING)] : lines;
  return kept.map((line) => (line.length > MAX_WAITING_CHARS ? `${line.slice(0, MAX_WAITING_CHARS)} [cut]` : line));
}
