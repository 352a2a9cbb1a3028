import { structuredPatch } from "diff";
import type { Layer } from "../../config/layers.js";
import type { Approval } from "../../config/trust.js";
import { describeAction, isCritical, type Hook } from "../../protocol/hook.js";
import { problemLines } from "./problems.js";
import { shortPath, style } from "./style.js";
import { table } from "./table.js";
import { escapeLine } from "./text.js";

/** What approving a layer lets run; or, for one that was approved before, what has changed. */
export function trustView({ layer, scripts }: Approval, before: Layer, changed: readonly string[]): string {
  const { version } = layer;
  const scriptLines = (paths: Iterable<string>) =>
    [...paths]
      .map((path) => `  ${escapeLine(path)}${scripts.get(path) === "absent" ? style.yellow(" (missing)") : ""}`)
      .join("\n");
  const sections: [string, string | undefined][] =
    before.trust === "untrusted"
      ? [
          ["These hooks will run:", table(layer.hooks.map(hookRow), { indent: 2 })],
          ["These files are approved as they are now:", scriptLines(scripts.keys())],
          ["These rules will reach the model:", layer.rules && `  ${escapeLine(shortPath(layer.rules))}/*.md`],
        ]
      : [
          [
            "The config has changed:",
            before.trust === "changed" ? diffLines(before.version?.text ?? "", version?.text ?? "") : undefined,
          ],
          ["These files are new or have changed:", scriptLines(changed)],
        ];
  const problems = problemLines(
    version?.compiled.problems.map((problem) => ({ file: version.file, ...problem })) ?? [],
  );
  const body = sections.flatMap(([heading, text]) => (text ? [`${heading}\n${text}`] : []));
  return `${[style.bold(escapeLine(version?.file ?? layer.root)), ...body, problems].filter(Boolean).join("\n\n")}\n`;
}

/** `env`, `cwd` and `shell` change what a command does, so they are shown with it. */
function hookRow(hook: Hook): string[] {
  const variables = Object.entries(hook.env).filter(
    ([name, value]) => !(name.endsWith("_DIR") && /^(HOOKRUN|CLAUDE)_/.test(name) && value.startsWith(hook.root)),
  );
  const notes = [
    isCritical(hook) && "critical",
    hook.off && "off",
    hook.cwd !== hook.root && `in ${hook.cwd}`,
    hook.action.kind === "command" && hook.action.shell && `shell ${hook.action.shell}`,
    ...variables.map(([name, value]) => `${name}=${value}`),
  ].filter(Boolean);
  return [
    escapeLine(hook.event),
    style.cyan(escapeLine(hook.id)),
    escapeLine(describeAction(hook.action)) + (notes.length > 0 ? style.dim(escapeLine(` (${notes.join(", ")})`)) : ""),
  ];
}

function diffLines(before: string, after: string): string {
  const paint = (line: string) =>
    (line.startsWith("+") ? style.green : line.startsWith("-") ? style.red : style.dim)(`  ${escapeLine(line)}`);
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 2 });
  return hunks
    .map(({ lines }) =>
      lines
        .filter((line) => !line.startsWith("\\"))
        .map(paint)
        .join("\n"),
    )
    .join(style.dim("\n  …\n"));
}
