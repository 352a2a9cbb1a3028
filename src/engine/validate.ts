import { basename, isAbsolute } from "node:path";
import type { Place } from "../config/discover.js";
import { loadConfig, type Layer } from "../config/layers.js";
import type { Problem } from "../config/problem.js";
import { defectOf } from "../handlers/diagnose.js";
import { stateFolder } from "../state/folders.js";
import { Store } from "../state/store.js";

export type FileProblem = Problem & { file: string };

/** Every problem of the configs of a place as they are on disk, trusted or not. It runs nothing and changes no state. */
export async function validate(place: Place): Promise<{ layers: Layer[]; problems: FileProblem[] }> {
  const { layers } = await loadConfig({ ...place, trust: true }, new Store(stateFolder(place.env), true));
  return { layers, problems: layers.flatMap(problemsOf) };
}

function problemsOf(layer: Layer): FileProblem[] {
  const [file, ...shadowed] = layer.files;
  if (file === undefined) return [];
  const own = layer.unreadable
    ? [layer.unreadable]
    : [...(layer.version?.compiled.problems ?? []), ...scriptProblems(layer)];
  return [
    ...own.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)).map((problem) => ({ file, ...problem })),
    ...shadowed.map((other): FileProblem => ({
      file: other,
      severity: "error",
      message: `is ignored, because ${file} comes first. Merge the two.`,
    })),
  ];
}

function scriptProblems({ hooks, version, scope }: Layer): Problem[] {
  const lines = version?.text.split("\n") ?? [];
  const lineOf = (path: string) => lines.findIndex((line) => line.includes(basename(path))) + 1 || undefined;
  const problems = hooks.flatMap((hook, index): Problem[] => {
    if (hook.off) return [];
    const spec = version?.compiled.hooks[index];
    const relative =
      scope === "global" && spec?.cwd === undefined
        ? spec?.scripts.find(({ path }) => !isAbsolute(path) && !/^[~$]/.test(path))
        : undefined;
    if (relative) {
      const message = `${relative.path} is looked for in whichever project is open, and needs no trust there. For a script beside this file, write "$HOOKRUN_CONFIG_DIR/${basename(relative.path)}".`;
      return [{ severity: "warning", line: lineOf(relative.path), hook: hook.id, message }];
    }
    return hook.scripts.flatMap((script) => {
      const defect = defectOf(script);
      return defect
        ? [{ severity: "error", line: lineOf(script.path), hook: hook.id, message: `${defect.cause}. ${defect.fix}` }]
        : [];
    });
  });
  return [...new Map(problems.map((problem) => [`${problem.hook} ${problem.message}`, problem])).values()];
}
