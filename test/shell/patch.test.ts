import { expect, test } from "vitest";
import { patchedFiles } from "../../src/shell/patch.js";

test("a patch names each file, and the source of a move is deleted", () => {
  const patch = [
    "*** Begin Patch",
    "*** Add File: new file.txt",
    "+*** Add File: content.txt",
    "*** Update File: kept.txt",
    "*** Update File: from.txt",
    "*** Move to: to.txt",
    "  *** Delete File: gone.txt ",
    "*** End Patch",
  ];
  expect(patchedFiles(patch.join("\r\n"))).toEqual([
    { path: "new file.txt", deleted: false },
    { path: "kept.txt", deleted: false },
    { path: "from.txt", deleted: true },
    { path: "to.txt", deleted: false },
    { path: "gone.txt", deleted: true },
  ]);
});

test("other text names no file", () => expect(patchedFiles("echo hello")).toEqual([]));
