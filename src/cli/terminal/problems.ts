import { escapeLine } from "../../base/text.js";
import { formatProblem } from "../../config/problem.js";
import type { FileProblem } from "../../engine/validate.js";
import { shortPath, style } from "./style.js";
import { table } from "./table.js";

export const problemLines = (problems: readonly FileProblem[]): string =>
  table(
    problems.map((problem) => [
      problem.severity === "error" ? style.red("error") : style.yellow("warning"),
      escapeLine(formatProblem(shortPath(problem.file), problem)),
    ]),
  );
