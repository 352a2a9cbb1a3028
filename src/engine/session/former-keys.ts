import type { Hook } from "../../protocol/hook.js";
import type { Call } from "../call.js";

/** Migrates what a session of the first release remembers of these hooks to the keys that they have now. */
export function adoptFormerKeys(hooks: readonly Hook[], { session }: Call): void {
  for (const { key, formerKey } of hooks.filter(({ once, retention }) => once || retention === "session")) {
    const { ran, sent, late } = session.thread;
    if (!ran.includes(formerKey) && !(formerKey in sent) && !late.some((item) => item.key === formerKey)) continue;
    session.update((thread) => {
      thread.ran = thread.ran.map((each) => (each === formerKey ? key : each));
      thread.late = thread.late.map((item) => (item.key === formerKey ? { ...item, key } : item));
      const text = thread.sent[formerKey];
      if (text !== undefined) thread.sent[key] = text;
      delete thread.sent[formerKey];
    });
  }
}
