import { diffLines } from "diff";
import { escapeLine, plural } from "../../../base/text.js";
import { printYaml } from "../../../config/edit/yaml-text.js";
import { labelled } from "../../terminal/labelled.js";
import { shortPath, style } from "../../terminal/style.js";
import { table, wrap } from "../../terminal/table.js";
import type { CaseResult } from "./run-case.js";

export function caseLines({ name, file, line, passed, diff, problems, response }: CaseResult): string {
  const heading = table([[passed ? style.green("pass") : style.red.bold("FAIL"), escapeLine(name)]], { indent: 2 });
  if (passed) return heading;
  const ran = response?.hooks.map(({ id, status, reason, decision }) => `${id}: ${decision ?? reason ?? status}`);
  const notes = labelled(
    [
      ...problems.map((problem) => [style.red("problem"), problem] as const),
      [style.dim("reason"), response?.reason ?? undefined],
      [style.dim("hooks"), ran && (ran.join("\n") || "none on this event")],
      [style.dim("case"), [shortPath(file), line].filter(Boolean).join(":")],
    ],
    4,
  );
  return `${[heading, diff && diffView(diff.expected, diff.actual), notes].filter(Boolean).join("\n")}\n`;
}

function diffView(expected: unknown, actual: unknown): string {
  const [before = "", after = ""] = [expected, actual].map((value) => printYaml(value));
  const lines = diffLines(before, after).flatMap(({ added, removed, value }) => {
    const [paint, sign] = added ? [style.red, "+"] : removed ? [style.green, "-"] : [style.dim, " "];
    return value
      .trimEnd()
      .split("\n")
      .map((line) => paint(`    ${sign} ${wrap(escapeLine(line), 6).slice(6)}`));
  });
  return [`    ${style.green("- expected")}  ${style.red("+ actual")}`, ...lines].join("\n");
}

export function suiteSummary(passed: number, failed: number, errors: readonly string[]): string {
  const counts = [
    failed > 0 && style.red(`${failed} failed`),
    style.green(`${passed} passed`),
    errors.length > 0 && style.red(plural(errors.length, "error")),
  ];
  const notes = labelled(errors.map((error) => [style.red("error"), error]));
  return passed + failed === 0 ? notes : `\n${notes && `${notes}\n\n`}${counts.filter(Boolean).join(", ")}`;
}
