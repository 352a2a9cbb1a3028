import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs a row once, as a whole process, and returns its milliseconds. A wrong result stops the benchmark. */
export function time({ name, argv: [program, ...args], cwd, env, input, check }) {
  const started = performance.now();
  const result = spawnSync(program, args, { cwd, env, input, maxBuffer: Infinity });
  const elapsed = performance.now() - started;
  if (result.error || !check(String(result.stdout), result.status)) {
    throw new Error(`${name} gave a wrong result: ${result.error ?? ""}${result.stdout}${result.stderr}`);
  }
  return elapsed;
}

/** The median of each row. Rounds are shuffled, so that a change in the machine's load falls on all rows alike. */
export function interleave(rows, runs) {
  const samples = new Map(rows.map((row) => [row, []]));
  for (let round = 0; round < runs; round++) {
    const order = rows.map((row) => [Math.random(), row]).sort(([a], [b]) => a - b);
    for (const [, row] of order) samples.get(row).push(time(row));
  }
  return new Map(rows.map((row) => [row.name, median(samples.get(row))]));
}

/** The peak resident memory of a row's largest process, in MB. It needs Python, which asks the system for it. */
export function peakMemory({ argv, cwd, env, input }) {
  const probe =
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)";
  const { stdout, status } = spawnSync("python3", ["-c", probe, ...argv], { cwd, env, input });
  // Linux counts kibibytes, macOS bytes.
  return status === 0 ? (Number(stdout) * (existsSync("/proc") ? 1024 : 1)) / 1e6 : undefined;
}
