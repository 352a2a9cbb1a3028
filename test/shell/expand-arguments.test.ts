import { expect, test } from "vitest";
import { expandArguments } from "../../src/shell/expand-arguments.js";
import { sandbox, texts } from "../support/sandbox.js";

test.each([
  "./tool -c VALUE",
  "tar -xc VALUE",
  "/bin/sh -c CODE VALUE",
  "bash -lc CODE name -c VALUE",
  "bash -ce CODE",
  "bash -o pipefail -c -- CODE",
  "env A=1 bash -c CODE",
  "bash script.sh -c VALUE",
  "bash VALUE",
  "C:\\Git\\bash.exe -c CODE",
  "flock VALUE -c CODE",
  "python3.12 -u -c CODE VALUE",
  "python3 -m tool -c VALUE",
  "node tool.js -c VALUE",
])("in %s, each value is expanded and no code", (line) => {
  const [program, ...args] = line.split(" ");
  const expanded = expandArguments(program, args, (word) => word.replace(/CODE|VALUE/, "filled"));
  expect([program, ...expanded].join(" ")).toBe(line.replaceAll("VALUE", "filled"));
});

test("a tool's -c gets the home folder, and trust binds the script in a shell's code", async () => {
  const box = sandbox();
  box.write("tool", '#!/bin/sh\necho "$2"\n');
  box.write("inner", "#!/bin/sh\necho inner\n");
  const code = { command: "env", args: ["bash", "--norc", "-ec", '"$HOOKRUN_PROJECT_DIR/inner"'] };
  await box.workspace({ hooks: { sessionStart: [{ command: "./tool", args: ["-c", "~/x.conf"] }, code] } });
  expect(texts(await box.fire("session-start"))).toEqual([`${box.home}/x.conf`, "inner"]);
  box.write("inner", "#!/bin/sh\necho edited\n");
  expect(texts(await box.fire("session-start"))).toEqual([`${box.home}/x.conf`]);
});
