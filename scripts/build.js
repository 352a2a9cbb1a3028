// Builds dist/: cli/ (CommonJS chunks with their code caches), lib/ (the ES module library), types/,
// and module-host.cjs (the program in which a JavaScript plugin runs).
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import launcher from "../bin/hookrun.cjs";
import { generate } from "./generate.js";
import { trimPino } from "./trim-pino.js";
import { licenceNotices } from "./licence-notices.js";
import { wrapChunks } from "./wrap-chunks.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const { version, dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

await generate(root);
const buildId = hashOfInputs();
const stamp = join(dist, "build-id");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== buildId) await buildAll();

function hashOfInputs() {
  const hash = createHash("sha256").update(version);
  for (const folder of ["src", "scripts", "bin"]) {
    const files = readdirSync(join(root, folder), { recursive: true }).filter((file) => /\.\w+$/.test(file));
    for (const file of files.sort()) hash.update(file).update(readFileSync(join(root, folder, file)));
  }
  return hash.update(JSON.stringify(dependencies)).digest("hex").slice(0, 16);
}

async function buildAll() {
  rmSync(dist, { recursive: true, force: true });
  const define = { __VERSION__: JSON.stringify(version), __BUILD_ID__: JSON.stringify(buildId) };
  const shared = { cwd: root, platform: "node", transform: { define, target: "node20.19" } };

  // Every `import()` in the source becomes a chunk, read on first use.
  const { output } = await build({
    ...shared,
    input: "src/cli/main.ts",
    // cosmiconfig's loader for TypeScript configs, which hookrun never calls.
    external: ["typescript"],
    preserveEntrySignatures: "allow-extension",
    plugins: [trimPino(), licenceNotices(), wrapChunks(buildId)],
    output: {
      dir: join(dist, "cli"),
      format: "cjs",
      dynamicImportInCjs: false,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      // Modules that a call needs together: one chunk loads faster than several.
      codeSplitting: {
        includeDependenciesRecursively: false,
        groups: [
          { name: "main", tags: ["$initial"] },
          { name: "agent", test: /src[\\/](agents[\\/][\w-]+|cli[\\/]fire[\\/]agent(-main)?)\.ts$/ },
          { name: "output", test: /src[\\/]\w+[\\/](output|read-answer|validate-answer)\.ts$/ },
        ],
      },
      minify: true,
      comments: false,
    },
  });
  for (const { type, fileName } of output) if (type === "chunk") launcher.compile(fileName);

  // Node loads this one itself, so its `import()` of a user's module is a real one.
  const host = { file: join(dist, "module-host.cjs"), format: "cjs" };
  await build({ ...shared, input: "src/handlers/module-host.ts", output: host });

  await build({ ...shared, input: "./src/index.ts", external: /^[^./]/, output: { dir: join(dist, "lib") } });
  const declarations = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--noCheck"];
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  execFileSync(process.execPath, [tsc, ...declarations, "--outDir", join(dist, "types")], {
    cwd: root,
    stdio: "inherit",
  });
  writeFileSync(stamp, buildId);
}
