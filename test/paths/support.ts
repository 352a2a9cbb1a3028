import { pathFilter } from "../../src/engine/filters/match-files.js";

/** The filter of a workspace hook with a fixed answer, for tests that ask about many paths. */
export const filterOf = (globs, decision, root, home = "/nonexistent") =>
  pathFilter(
    globs,
    { root, scope: "workspace", action: { kind: "answer", answer: { decision } } },
    { cwd: root, context: { user: { home } } },
  );
