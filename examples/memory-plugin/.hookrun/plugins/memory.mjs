// Keeps each prompt that starts with "Remember", and brings back those that share words with a later one.
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";

const NOTES = join(process.env.HOOKRUN_PLUGIN_DATA, "notes.jsonl");
const REMEMBER = /^remember(?: that)?[:\s]+(.+)/is;

/** @type {import("hookrun").Plugin<{ limit?: number }>} */
export default function (api) {
  api.registerContextProvider({
    id: "recall",
    async provide({ prompt }) {
      const notes = await closest(String(prompt ?? ""), api.config.limit ?? 5);
      if (notes.length === 0) return;
      return {
        inject: `Notes from earlier sessions:\n${notes.map((note) => `- ${note}`).join("\n")}`,
        summary: `Recalled ${notes.length}`,
      };
    },
  });

  // The condition spares every other prompt from starting this handler.
  api.on(
    "before_turn",
    async ({ prompt }) => {
      const note = REMEMBER.exec(prompt)?.[1];
      if (!note) return;
      await appendFile(NOTES, `${JSON.stringify(note.trim())}\n`);
      return { message: "Noted." };
    },
    { id: "keep", condition: 'prompt.lowerAscii().startsWith("remember")' },
  );
}

async function closest(prompt, limit) {
  const wanted = wordsOf(prompt);
  const lines = (await readFile(NOTES, { encoding: "utf8", flag: "a+" })).split("\n").filter(Boolean);
  return [...new Set(lines)]
    .map((line) => JSON.parse(line))
    .map((note) => ({ note, shared: [...wordsOf(note)].filter((word) => wanted.has(word)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, limit)
    .map(({ note }) => note);
}

const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));
