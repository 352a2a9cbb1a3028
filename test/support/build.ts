import { execFileSync } from "node:child_process";

/** Tests run the built binary, so it is brought up to date first. */
export default function build() {
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
