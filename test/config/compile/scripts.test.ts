import { expect, test } from "vitest";
import { scriptsOf } from "../../../src/config/compile/scripts.js";
import { bash, sandbox } from "../../support/sandbox.js";

test.each([
  ["./a.sh notes.md >>log.txt 2>&1", ["a.sh"]],
  ['"$CLAUDE_PROJECT_DIR"/hooks/a.py', ["${CLAUDE_PROJECT_DIR}/hooks/a.py"]],
  ["FOO=1 python3 -u a.py | sh b.sh", ["a.py", "b.sh"]],
  ["bash -euo pipefail a.sh", ["a.sh"]],
  ["bash -e a.sh", ["a.sh"]],
  ["bash -c 'node a.js'", ["a.js"]],
  ["cd tools && ./a", ["tools/a"]],
  ["if true; then\n  . lib.sh\nfi", ["lib.sh"]],
  ["echo ticket#12; ./g.sh", ["g.sh"]],
  ['tool=./a.sh; echo "$($tool)"', ["a.sh"]],
  ["cat <<END\n./a.sh\nEND", []],
  ["python3 < a.py", ["a.py"]],
  ["sh <a.sh", ["a.sh"]],
  ["timeout 5 env A=1 npx -y tsx a.ts", ["a.ts"]],
  ["uv run --with requests a.py", ["a.py"]],
  ["jq -f filter.jq data.json", ["filter.jq"]],
  ["cat notes.md; eslint src/a.js; python3 -m pytest tests/a.py; node -e 'require(\"./a.js\")'", []],
])("%j runs %j", (command, paths) => {
  expect(scriptsOf({ command }).map(({ path }) => path)).toEqual(paths);
});

test("a command that is too large to follow is an error of its hook alone", async () => {
  const box = sandbox();
  box.global({ hooks: { stop: "$(".repeat(500), PreToolUse: { guard: "secret-files" } } });
  expect(await box.fire("PreToolUse", bash("cat .env"))).toMatchObject({
    decision: "deny",
    warnings: [{ code: "config", message: expect.stringContaining("command is nested too deeply") }],
  });
});
