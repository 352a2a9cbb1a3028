import { missingPrograms } from "./programs.js";

/**
 * A reporter that names each skipped test and the programs that are missing. With HOOKRUN_TEST_NO_SKIP, a skip fails
 * the run.
 */
export default class SkipReporter {
  onInit({ config }) {
    this.isFiltered = config.testNamePattern !== undefined;
  }

  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    if (skipped.length === 0 || this.isFiltered) return;
    console.log(`These tests were skipped. Missing: ${missingPrograms().join(", ") || "nothing"}.`);
    for (const { fullName } of skipped) console.log(`  ${fullName}`);
    if (!process.env.HOOKRUN_TEST_NO_SKIP) return;
    console.error("HOOKRUN_TEST_NO_SKIP is set, so the run fails.");
    process.exitCode = 1;
  }
}
