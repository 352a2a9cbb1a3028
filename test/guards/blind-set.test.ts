import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RULES } from "../../src/guards/index.js";
import { firstBrokenRule } from "../../src/guards/judge.js";
import { readIn } from "../shell/support.js";
import { ROOT } from "../support/sandbox.js";

// Model-labelled commands, written from the guards' promises without sight of their rules. Each line is one command,
// with ⏎ for a line break. They are only read, never run, and take these folders for granted.

const place = {
  home: "/home/dev",
  project: "/home/dev/app",
  cwd: "/home/dev/app",
  env: { HOME: "/home/dev", USER: "dev" },
};

const commandsIn = (name) =>
  readFileSync(join(ROOT, "fixtures", "commands", "blind", `${name}.txt`), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n"));

test.each([...RULES])("%s refuses its commands, and no harmless one", (name, rules) => {
  const isRefused = (command) =>
    firstBrokenRule(rules, [], { ...place, reading: readIn(place, command) }) !== undefined;
  expect(commandsIn(name).filter((command) => !isRefused(command))).toEqual([]);
  expect(commandsIn("harmless").filter(isRefused)).toEqual([]);
});
