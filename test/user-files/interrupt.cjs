// Preloaded into hookrun, this counts the calls that change the disk. It kills the process before call number KILL_AT,
// or runs the shell command MEANWHILE once the first draft is written. It prints the count at the end.
const { execSync } = require("node:child_process");
const fs = require("node:fs");

let { MEANWHILE: meanwhile } = process.env;
let count = 0;
for (const name of ["writeFileSync", "renameSync", "rmSync", "mkdirSync", "rmdirSync", "truncateSync", "chmodSync"]) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    if (++count === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
    const result = original(path, ...rest);
    if (meanwhile && String(path).includes(".hookrun-")) {
      execSync(meanwhile);
      meanwhile = undefined;
    }
    return result;
  };
}
process.on("exit", () => console.error(count));
