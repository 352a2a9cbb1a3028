import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { effectsOf } from "../../src/shell/effects.js";
import { sandbox } from "../support/sandbox.js";
import { readIn } from "./support.js";

// Bash runs each generated command with a PATH that holds only stubs, which record their arguments, and a few wrappers.
// For a long run, set HOOKRUN_FUZZ_RUNS and HOOKRUN_FUZZ_SEED.

const RUNS = Number(process.env.HOOKRUN_FUZZ_RUNS ?? 400);
const SEED = Number(process.env.HOOKRUN_FUZZ_SEED ?? 11);
const STUBS = ["pa", "pb", "pc", "pd"];
const REAL = ["bash", "sh", "env", "nice", "nohup", "timeout", "xargs", "find", "cat", "stdbuf"];

const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const double = (text) => `"${text.replace(/[\\"$`]/g, "\\$&")}"`;
const pick = (...values) => fc.constantFrom(...values);
/** One of several templates, filled with a value of each arbitrary. */
const fill = (parts, ...templates) =>
  fc.tuple(pick(...templates), ...parts).map(([make, ...values]) => make(...values));

const stub = pick(...STUBS);
const name = pick("x", "y");
const program = fc.oneof(
  { weight: 6, arbitrary: stub },
  fill(
    [stub],
    (p) => `\\${p}`,
    (p) => `"${p}"`,
    (p) => `${p[0]}''${p[1]}`,
    (p) => `$'\\x70'${p[1]}`,
    (p) => `${p[0]}\\\n${p[1]}`,
    (p) => `{${p},z}`,
    (p) => `\${unset:-${p}}`,
    (p) => `$(echo ${p})`,
  ),
  pick("$x", '"$y"', "${x}", "${y%z}", "${x/a/b}", "${list[1]}", '"${list[@]}"', "f", "g", '"$@"', "$1"),
);

const { script } = fc.letrec((tie) => ({
  word: fc.oneof(
    { maxDepth: 3, depthIdentifier: "depth" },
    {
      weight: 8,
      arbitrary: pick("a", "a#b", "'a; pd'", '"b c"', "a\\ b", "''", "$x", '"$y"', "{a,b}", "-n", "\\;", '"$@"'),
    },
    fill(
      [tie("script")],
      (s) => `$( ${s}\n)`,
      (s) => `"a $( ${s}\n)"`,
      (s) => `\`${s.replace(/[\\`$]/g, "\\$&")}\``,
      (s) => `\${unset:-$( ${s}\n)}`,
      (s) => `$(( 0$( ${s}\n) + 1 ))`,
      (s) => `\${list[0$( ${s}\n)]}`,
      single,
    ),
  ),
  simple: fc
    .tuple(
      pick(
        "",
        "",
        "",
        "",
        "A=1 ",
        "env ",
        "env -u B A=1 ",
        "nice -n 1 ",
        "command ",
        "timeout 9 ",
        "time -p ",
        "! ",
        "2>/dev/null ",
      ),
      program,
      fc.array(tie("word"), { maxLength: 2 }),
    )
    .map(([before, first, rest]) => before + [first, ...rest].join(" ")),
  script: fc.oneof(
    { maxDepth: 3, depthIdentifier: "depth" },
    { weight: 3, arbitrary: tie("simple") },
    {
      weight: 2,
      arbitrary: fill(
        [name, stub, stub],
        (v, p) => `${v}=${p}`,
        (v, p) => `export ${v}=${p}`,
        (v, p) => `${v}="${p} a"`,
        (v, p) => `printf -v ${v} %s ${p}`,
        (v, p) => `read ${v} <<< ${p}`,
        (v, p) => `: \${${v}:=${p}}`,
        (v, p) => `local ${v}=${p}`,
        (v) => `unset ${v}`,
        (_, p, q) => `list=(${p} ${q})`,
        (_, p, q) => `set -- ${p} ${q}`,
        (_, p) => `echo a b | xargs -n 1 ${p}`,
        (_, p) => `find . -maxdepth 0 -exec ${p} {} \\;`,
        () => "shift",
        () => "return",
        () => "break",
        () => "false",
      ),
    },
    {
      weight: 6,
      arbitrary: fill(
        [tie("script"), tie("script"), tie("script")],
        (a, b, c) => `${a}\n${b}\n${c}`,
        (a, b, c) => `{ ${a}\n} && { ${b}\n} || { ${c}\n}`,
        (a, b, c) => `{ ${a}\n} || { ${b}\n} && { ${c}\n}`,
        (a, b) => `{ ${a}\n} | { ${b}\n}`,
        (a, b) => `( ${a}\n); ${b}`,
        (a, b) => `${a} # ; pd '\n${b}`,
        (a, b, c) => `if ${a}\nthen ${b}\nelse ${c}\nfi`,
        (a, b) => `for x in pa pb; do ${a}\n${b}\ndone`,
        (a, b) => `for ((i = 0; i < 2; i++)); do ${a}\n${b}\ndone`,
        (a, b) => `case $x in pa) ${a}\n;& *) ${b}\n;; esac`,
        (a, b, c) => `f() { ${a}\n}\n${b}\nf pc a\n${c}`,
        (a, b) => `function g { ${a}\n}\n${b}`,
        (a) => `[[ -n $( ${a}\n) ]]`,
        (a) => `cat <( ${a}\n)`,
        (a) => `bash -c ${single(a)} z pb`,
        (a) => `bash -ec ${double(a)}`,
        (a) => `eval ${single(a)}`,
        (a) => `trap ${single(a)} EXIT`,
        (a) => `bash <<< ${single(a)}`,
        (a) => `{ bash <<'E${a.length}'\n${a}\nE${a.length}\n}`,
        (a) => `{ cat <<'E${a.length}' >/dev/null\n${a}\nE${a.length}\n}`,
        (a) => `{ cat <<E${a.length} >/dev/null\n$( ${a}\n)\nE${a.length}\n}`,
        (a) => `printf %s ${single(a)} > s${a.length}; . ./s${a.length}`,
      ),
    },
  ),
}));

/** Sets up the stubs, and returns a function that gives the commands that bash really runs for a text. */
function recorder(box) {
  const log = join(box.base, "ran");
  const path = join(box.base, "stubs");
  for (const each of STUBS) {
    // Two of them fail, so that both sides of each branch are taken.
    const status = each < "pc" ? 0 : 1;
    box.write(join(path, each), `#!/bin/sh\nIFS='|'; printf '%s\\0' "${each}|$*" >> '${log}'\nexit ${status}\n`);
  }
  for (const each of REAL)
    symlinkSync(spawnSync("sh", ["-c", `command -v ${each}`], { encoding: "utf8" }).stdout.trim(), join(path, each));
  return (text) => {
    writeFileSync(log, "");
    // FUNCNEST ends recursion.
    const env = { PATH: path, HOME: box.home, FUNCNEST: "2" };
    spawnSync(join(path, "bash"), ["--norc", "-c", text], { cwd: box.project, env, input: "", timeout: 20_000 });
    return readFileSync(log, "utf8").split("\0").filter(Boolean);
  };
}

test(
  "every program that bash runs is among the commands, or something is unclear",
  () => {
    const box = sandbox();
    const ranBy = recorder(box);
    let judged = 0;
    const property = fc.property(script, (body) => {
      const text = `x=pa y=pb list=(pc pd); set -- pd\n${body}`;
      const ran = ranBy(text);
      const { commands, unclear } = effectsOf(readIn(box, text));
      if (unclear.length > 0 || ran.length === 0) return;
      judged++;
      for (const call of ran) {
        const candidates = commands.filter((command) => call.startsWith(`${command.program}|`));
        // Arguments are compared too, unless one comes from a program's output or from find.
        const fits = ({ program, args }) =>
          call === `${program}|${args.join("|")}` || args.some((arg) => /[$`]/.test(arg));
        expect(candidates.some(fits), `bash ran ${call}`).toBe(true);
      }
    });
    fc.assert(property, { seed: SEED, numRuns: RUNS });
    // A reader that called everything unclear would pass, so many commands must have been clear.
    expect(judged).toBeGreaterThan(RUNS / 3);
  },
  Math.max(60_000, RUNS * 100),
);

test(
  "no text makes the reader throw",
  () => {
    const box = sandbox();
    const pieces = [
      ..."$ ${ $( $(( ) )) } { ( ` ' \" \\ \n ; & | < > << <<< <( [ ] [[ ]] = ~ * ? # ! , - / : @ % \ud800 \0".split(
        " ",
      ),
      ..."if then fi for in do done case esac x a=1 eval sh -c find -exec xargs cd git python3 printf tar read".split(
        " ",
      ),
      ...[" ", " ", " ", " "],
    ];
    const property = fc.property(
      fc.array(pick(...pieces), { maxLength: 30, size: "max" }),
      pick("", " "),
      (words, joiner) => {
        expect(JSON.stringify(effectsOf(readIn(box, words.join(joiner))))).not.toMatch(/\\ud[c-f]/);
      },
    );
    fc.assert(property, { seed: SEED, numRuns: RUNS * 5 });
  },
  Math.max(60_000, RUNS * 100),
);
