import { quoted } from "../../base/text.js";
import { baseName, isKnown, unknown, UNKNOWN_OUTPUT } from "../word.js";
import type { Program, Rows, Use } from "./program.js";

const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

/** Runs the operands as a command, after some that are the wrapper's own and any assignments. */
export function runOperands(use: Use, skipped = 0, remote?: boolean): string {
  const words = use.operands.slice(skipped).filter((word, index) => index > 0 || (word !== "--" && word !== "-"));
  const start = words.findIndex((word) => !isAssignment(word));
  return start === -1 ? UNKNOWN_OUTPUT : use.run(words.slice(start), { variables: words.slice(0, start), remote });
}

export const wrapper = (values = "", skipped = 0, more: Program = {}): Program => ({
  values,
  wraps: true,
  runsOperands: skipped === 0,
  does: (use) => runOperands(use, skipped),
  ...more,
});

/** A program that hands the value of an option to a shell. */
export const codeIn = (options: string, values = "", remote?: boolean): Program => ({
  values: `${options} ${values}`,
  does: (use) => use.values(options).forEach((code) => use.runCode(code, { remote })),
});

/** A program whose own arguments end at `--`, where a command follows. */
export const afterDashes = (values = "", remote?: boolean): Program => ({
  values,
  does: (use) =>
    use.args.includes("--") ? use.run(use.args.slice(use.args.indexOf("--") + 1), { remote }) : undefined,
});

const joinedAsCode = (use: Use): string => use.runCode(use.operands.join(" "));
const inputAsCode = (use: Use): string => use.run(["sh"]);

export const WRAPPERS: Rows = {
  "sudo, doas, pkexec, run0": wrapper("-u -g -h -p -C -R -T -U -r -t --user --group --host --prompt", 0, {
    folder: "-D --chdir",
    does(use) {
      if (use.has("-e --edit")) return use.write(use.operands);
      if (use.has("-l --list")) return undefined;
      return use.operands.length === 0 && use.has("-s -i --shell --login") ? inputAsCode(use) : runOperands(use);
    },
  }),
  env: wrapper("-u --unset -S --split-string -P -a --argv0", 0, {
    folder: "-C --chdir",
    does(use) {
      const split = use.value("-S --split-string");
      return split === undefined
        ? runOperands(use)
        : use.runCode(["env", split, ...use.operands.map(quoted)].join(" "));
    },
  }),
  "command, builtin, noglob, nocorrect": {
    wraps: true,
    does: (use) => (use.has("-v -V") ? locate(use) : use.runInThisShell(use.operands)),
  },
  "which, whereis, type": { filesOnly: true, does: (use) => (use.program === "which" ? locate(use) : undefined) },
  exec: wrapper("-a"),
  "nohup, setsid, busybox, toybox, fakeroot, unbuffer, chronic, torsocks, eatmydata, catchsegv, rlwrap": wrapper(),
  "shx, corepack, symfony, microk8s, k3s, cross-env, arch, setarch, linux32, linux64, firejail, valgrind, prlimit, numactl, dbus-run-session":
    wrapper(),
  nice: wrapper("-n --adjustment"),
  ionice: wrapper("-c -n -p --class --classdata"),
  "timeout, gtimeout": wrapper("-s -k --signal --kill-after", 1),
  "time, gtime": wrapper("-f --format", 0, { writes: "-o --output" }),
  stdbuf: wrapper("-i -o -e --input --output --error"),
  "chrt, taskset, faketime, gosu, su-exec, setuidgid, envdir": wrapper("", 1),
  chroot: wrapper("--userspec --groups", 1),
  "unshare, nsenter": wrapper("-t --target -S -G"),
  "strace, ltrace": wrapper("-e -p -s -u -E -P", 0, { writes: "-o" }),
  caffeinate: wrapper("-t -w"),
  "proxychains, proxychains4": wrapper("-f"),
  sshpass: wrapper("-p -d -P", 0, { reads: "-f" }),
  "systemd-run": wrapper("-u -p -E -M --unit --property --setenv --uid --gid --slice --description --on-calendar"),
  "systemd-inhibit": wrapper("--what --who --why --mode"),
  "xvfb-run": wrapper("-s -n -f -e -p -w --server-args --server-num"),
  "dotenv, dotenv-cli, env-cmd": wrapper("-e -f -c -v -p --file"),
  "dotenv run, dotenvx run": wrapper("-f -e --env-file"),
  "direnv exec": wrapper("", 1),
  "aws-vault exec, op run, doppler run, infisical run, mise exec, mise x, chamber exec": afterDashes(),
  "hookrun exec": afterDashes(),
  entr: { wraps: true, does: (use) => (use.has("-s") ? joinedAsCode(use) : runOperands(use)) },
  watch: wrapper("-n --interval", 0, { does: (use) => (use.has("-x --exec") ? runOperands(use) : joinedAsCode(use)) }),
  "watchexec, cross-env-shell": wrapper("-e -w -i -f --exts --watch --ignore", 0, { does: joinedAsCode }),
  flock: wrapper("-w -E --timeout --conflict-exit-code", 1, {
    does: (use) =>
      /^(-c|--command)$/.test(use.operands[1] ?? "") ? use.runCode(use.operands[2] ?? "") : runOperands(use, 1),
  }),
  "su, runuser, sg, script": {
    values: "-c --command -s --shell -u --user -g --group",
    does(use) {
      const code = use.value("-c --command");
      if (code !== undefined) return use.runCode(code);
      if (use.has("-u --user")) return runOperands(use);
      return use.operands.length > 1 && /^(sg|script)$/.test(use.program) ? runOperands(use, 1) : inputAsCode(use);
    },
  },
  "at, batch": {
    values: "-q -t -f",
    does(use) {
      const file = use.value("-f");
      if (file !== undefined) use.runShellScript(file, []);
      else if (use.input !== undefined) inputAsCode(use);
    },
  },
  "hyperfine, concurrently": {
    values:
      "-w -r -m -M -n -c -p -s --warmup --runs --names --prepare --setup --cleanup --export-json --export-markdown",
    does(use) {
      const more = use.program === "hyperfine" ? use.values("-p -s -c --prepare --setup --cleanup") : [];
      for (const code of [...use.operands, ...more]) use.runCode(code);
    },
  },
  nodemon: codeIn("-x --exec", "-w -e -i --watch --ext --ignore"),
  "nix-shell": codeIn("--run --command"),
  "nix develop, nix shell": {
    does(use) {
      const at = use.args.findIndex((arg) => arg === "-c" || arg === "--command");
      return at === -1 ? undefined : use.run(use.args.slice(at + 1));
    },
  },
  tmux: { values: "-L -S -f", ownOptions: true },
  "tmux new, tmux new-session, tmux new-window, tmux neww, tmux split-window, tmux splitw, tmux run-shell, tmux run":
    wrapper("-s -n -t -x -y -e -l -p -F", 0, {
      folder: "-c",
      does: (use) => (use.operands.length > 1 ? runOperands(use) : joinedAsCode(use)),
    }),
  "tmux send-keys, tmux send": {
    values: "-t -N",
    does: (use) => use.runCode(use.operands.map((keys) => (/^(Enter|C-m)$/.test(keys) ? "\n" : keys)).join("")),
  },
  screen: wrapper("-S -c -p -t -T -r -X"),
};

/** Where a program is does not matter to any rule, so its name stands for its path. */
function locate({ operands: [name = ""] }: Use): string {
  return isKnown(name) ? `${unknown("$PATH")}/${baseName(name)}\n` : UNKNOWN_OUTPUT;
}
