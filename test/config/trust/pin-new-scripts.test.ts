import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codes, sandbox, texts } from "../../support/sandbox.js";

async function trusted() {
  const box = sandbox();
  box.write("g.sh", "#!/bin/sh\necho first\n");
  await box.workspace({ hooks: { "session-start": "true ticket#12; ./g.sh" } });
  return box;
}

async function expectEditNeedsApproval(box) {
  box.write("g.sh", "#!/bin/sh\necho edited\n");
  const response = await box.fire("session-start");
  expect([texts(response), codes(response)]).toEqual([[], ["script-changed"]]);
}

test("a script after a # in a word is bound by trust", async () => {
  await expectEditNeedsApproval(await trusted());
});

test("an approval that missed a script holds, and binds the script from its first use", async () => {
  const box = await trusted();
  const file = join(box.state, "trust", readdirSync(join(box.state, "trust"))[0]);
  const stored = JSON.parse(box.read(file));
  // This is the record that the first release wrote for this config.
  box.write(file, { ...stored, data: { ...stored.data, scripts: {}, searched: undefined } });
  expect((await box.json(["list"])).hooks[0].trust).toBe("approved");
  const response = await box.fire("session-start");
  expect([texts(response), codes(response)]).toEqual([["first"], []]);
  await expectEditNeedsApproval(box);
});
