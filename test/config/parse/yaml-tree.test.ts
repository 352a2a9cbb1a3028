import { expect, test } from "vitest";
import { yamlLocator } from "../../../src/config/parse/yaml-tree.js";

const TEXT = `# hooks: a comment
hooks:
  stop:
    -
    - first.sh
    # timeout: not this one
    - &shared
      command: |
        echo timeout: 1
        # more
      "timeout": 3
  sessionStart: [
    a,
    { id: timeout, once,
      timeout: 2 },
  ]
  sessionEnd: *shared
  empty:
version: 1
`;

test.each([
  [[], 2],
  [["hooks", "stop"], 3],
  [["hooks", "stop", 1], 5],
  [["hooks", "stop", 2, "command"], 8],
  [["hooks", "stop", 2, "timeout"], 11],
  [["hooks", "sessionStart", 1, "timeout"], 15],
  [["hooks", "sessionEnd", "timeout"], 17],
  [["hooks", "empty"], 18],
  [["hooks", "absent", 0], 2],
  [["version"], 19],
])("%j is on line %i", (path, line) => {
  expect(yamlLocator(TEXT)(path)).toEqual({ line });
});
