// No HOME, and an output that nobody reads.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { verify, printFigure } from "./report.js";
import { codesOf, configured, fire, guard, storedLines, start, toolCall } from "./calls.js";
/** @import { Readable } from "node:stream" */

export async function run() {
  await withoutHome();
  await withoutReader();
}

/** hookrun falls back on the account's home, so within this namespace the account is given a scratch one. */
async function withoutHome() {
  const box = configured({ hooks: { PreToolUse: guard() } });
  const passwd = join(box.base, "passwd");
  /** @param {string} home */
  const moveHome = (home) => {
    box.write(passwd, `root:x:0:0::${home}:/bin/sh\n`);
    if (userInfo().homedir !== home) throw new Error("The account's home cannot be replaced here.");
  };
  box.write(passwd, "");
  execFileSync("mount", ["--bind", passwd, "/etc/passwd"]);

  moveHome(box.home);
  const { PATH } = box.env;
  for (const [name, env] of Object.entries({
    "no HOME": { PATH },
    "an empty HOME": { PATH, HOME: "" },
    "no variables at all": {},
  })) {
    const response = await fire(box, toolCall("forbidden-1"), { env });
    verify(
      response.reason === "forbidden-1" && response.warnings.length === 0,
      `${name}: the account's guard judges`,
      response,
    );
    verify(storedLines(box).at(-1)?.run_id === response.run_id, `${name}: the call is logged`);
    printFigure(name, response.decision);
  }

  const readOnly = join(box.base, "read-only");
  mkdirSync(readOnly);
  execFileSync("mount", ["-t", "tmpfs", "-o", "ro", "tmpfs", readOnly]);
  moveHome(join(readOnly, "absent"));
  box.write(join(box.project, ".hookrun", "config.json"), { hooks: { PreToolUse: guard() } });
  const response = await fire(box, toolCall("forbidden-2"), { env: { PATH }, args: ["--trust"] });
  verify(
    response.reason === "forbidden-2" && codesOf(response).includes("state"),
    "with no home at all, a guard judges and the user is told",
    response,
  );
  printFigure("no HOME, and none can be made", response.decision, `warned of ${codesOf(response).join(" and ")}`);
  execFileSync("umount", [readOnly, "/etc/passwd"]);
}

async function withoutReader() {
  const large = { id: "large", command: `printf '{"data":"%0900000d"}' 0` };
  const box = configured({ hooks: { PreToolUse: [large, guard()] } });
  /** @param {string} how */
  const redirected = (how) => ["bash", "--norc", "-c", `exec "$@" ${how}`, "bash"];
  /** @type {Record<string, { wrapper?: string[], closeReader?: (stdout: Readable) => void }>} */
  const ways = {
    "stdout closed": { wrapper: redirected(">&-") },
    "stdout and stderr closed": { wrapper: redirected(">&- 2>&-") },
    "stdout on a full device": { wrapper: redirected(">/dev/full") },
    "the reader has gone": { closeReader: (stdout) => stdout.destroy() },
    "the reader goes midway": { closeReader: (stdout) => stdout.once("readable", () => stdout.destroy()) },
  };
  for (const [name, { wrapper, closeReader }] of Object.entries(ways)) {
    const codes = [];
    for (const command of ["forbidden-1", "ls"]) {
      const { child, ended } = start(box, ["fire", "PreToolUse"], {
        input: JSON.stringify(toolCall(command)),
        wrapper,
        timeout: 20_000,
      });
      closeReader?.(child.stdout);
      const { code, stderr } = await ended;
      verify(stderr === "", `${name}: nothing crashes`, stderr);
      codes.push(code);
    }
    verify(codes.join() === "2,0", `${name}: the exit code carries the decision`, codes);
    printFigure(name, `exit ${codes[0]} on a denial`, `${codes[1]} otherwise`);
  }
  const log = storedLines(box);
  verify(
    log.every(Boolean) && log.filter((line) => line?.type === "call").length === 10,
    "each such call is logged, and only that",
    log.length,
  );

  const { child, ended } = start(box, ["logs", "--follow"], { timeout: 20_000 });
  child.stdout.destroy();
  const { code, stderr } = await ended;
  verify(code === 0 && stderr === "", "logs --follow ends quietly without its reader", { code, stderr });
}
