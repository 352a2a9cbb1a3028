import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { HookrunError } from "../../protocol/errors.js";
import { onTermination } from "../signals.js";
import { caseLines, suiteSummary } from "../terminal/case-view.js";
import { printJson, shortPath, style } from "../terminal/style.js";
import { escapeLine } from "../terminal/text.js";
import { loadCases } from "./load.js";
import { runCase, type CaseResult } from "./run.js";
import { loadSubject, type SubjectOptions } from "./subject.js";

export interface SuiteOptions extends SubjectOptions {
  filter?: string;
  json?: boolean;
}

/** Runs the cases one after another, since hooks share the project's files, and reports each as it ends. */
export async function runSuite(paths: string[], options: SuiteOptions): Promise<void> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hookrun-cases-")));
  const signal = onTermination();
  const results: CaseResult[] = [];
  const errors: string[] = [];
  try {
    mkdirSync(join(scratch, "project"));
    const subject = await loadSubject(options, join(scratch, "project"));
    const places = paths.length > 0 ? paths.map((path) => resolve(path)) : [subject.tests];
    const loaded = await loadCases(paths.length > 0 || existsSync(subject.tests) ? places : []);
    const cases = loaded.cases.filter(({ name }) => name.toLowerCase().includes(options.filter?.toLowerCase() ?? ""));
    errors.push(...loaded.errors);
    if (cases.length === 0 && errors.length === 0) errors.push(noCases(places, options.filter));
    for (const given of cases) {
      if (!options.json && given.file !== results.at(-1)?.file)
        console.log(style.bold(escapeLine(shortPath(given.file))));
      const result = await runCase(given, { subject, scratch, signal });
      if (signal.aborted) throw new HookrunError("aborted", "The run was cancelled.");
      results.push(result);
      if (!options.json) console.log(caseLines(result));
    }
  } catch (error) {
    if (!(error instanceof HookrunError)) throw error;
    errors.push(error.message);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  const failed = results.filter(({ passed }) => !passed).length;
  const ok = failed === 0 && errors.length === 0;
  process.exitCode = ok ? 0 : 1;
  if (options.json) printJson({ ok, passed: results.length - failed, failed, errors, cases: results });
  else console.log(suiteSummary(results.length - failed, failed, errors));
}

const noCases = (places: string[], filter: string | undefined): string =>
  filter === undefined
    ? `No case was found in ${places.map(shortPath).join(", ")}. \`hookrun test --help\` shows how to write one.`
    : `No case has "${filter}" in its name.`;
