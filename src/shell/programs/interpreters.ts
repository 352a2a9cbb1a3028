import { fileBehind, shown } from "../word.js";
import { readForeignCode, type Language } from "./foreign-code.js";
import type { Program, Rows, Use } from "./program.js";
import { afterDashes, runOperands, wrapper } from "./wrappers.js";

/** Runs the script that the first operand names, or the code on stdin. */
function runScript(use: Use, language: Language): void {
  // A number is the value of an option that the table does not have.
  const [script = "-", ...args] = use.operands.filter((word, at) => at > 0 || !/^\d+$/.test(word));
  const text = script === "-" ? use.input : use.textOf(script);
  const file = script === "-" ? fileBehind(text?.trim() ?? "") : script;
  if (file !== undefined && /[./]/.test(shown(file))) use.runsFile(file);
  use.mention(use.operands);
  // Code counts if the command itself gives it, on stdin or in a file that it has just written.
  if (text !== undefined && fileBehind(text.trim()) === undefined) readForeignCode(text, language, use);
  if (/(^|\/)(artisan|manage\.py|bin\/(console|rails|rake)|ace)$/.test(script)) use.run([script, ...args]);
}

/** `inline` lists the options whose value is code. */
const interpreter = (language: Language, inline: string, values: string): Program => ({
  values: `${inline} ${values}`,
  wraps: true,
  does(use) {
    const module = language === "python" ? use.value("-m") : undefined;
    if (module !== undefined) return use.run([module, ...use.operands]);
    if (!use.has(inline)) return runScript(use, language);
    const code = use.values(inline).join("\n");
    // Node takes `-pe CODE` as `-p -e CODE`.
    readForeignCode(code === "e" ? (use.operands[0] ?? "") : code, language, use);
    if (!/^(perl|ruby)$/.test(language) || !use.has("-n -p")) return use.mention(use.operands);
    use.read(use.operands);
    if (use.has("-i")) use.write(use.operands);
    return undefined;
  },
});

/** Runs a package's program, which may be named with its version. */
function runPackage(use: Use): string {
  const code = use.value("-c --call");
  if (code !== undefined) return use.runCode(code);
  const [name, ...args] = use.operands;
  return name === undefined
    ? ""
    : use.run([name.replace(/(.)(@|==)[\w.^~-]+$/, "$1"), ...args.filter((arg, at) => at > 0 || arg !== "--")]);
}

/** `yarn NAME` runs a script of the project or a package's program. These names are taken for programs. */
const PACKAGE_PROGRAMS =
  /^(prisma|sequelize(-cli)?|knex|typeorm.*|drizzle-kit|mikro-orm|supabase|rimraf|hookrun|cdk(tf)?|sst|serverless|sls|wrangler|vercel|firebase|tsx|ts-node|node|dotenv|cross-env|prettier|eslint|tsc)$/;

function runIfProgram(use: Use): string | void {
  const at = use.args.findIndex((arg) => PACKAGE_PROGRAMS.test(arg));
  const [first, , third] = use.operands;
  const isRun = at >= 0 && (first === "workspace" ? third : first) === use.args[at];
  if (isRun) return use.run(use.args.slice(at));
  if (use.program === "bun" && /\.[cm]?[jt]sx?$/.test(first ?? "")) return runScript(use, "javascript");
}

/** Runs a command, or a script in the tool's own language. */
const commandOrScript = (values: string, language: Language): Program =>
  wrapper(values, 0, {
    folder: "--directory",
    does: (use) => (/\.(py|go)$/.test(use.operands[0] ?? "") ? runScript(use, language) : runOperands(use)),
  });

const PACKAGE_RUNNER: Program = {
  values: "-p -c --package --call --from --with --spec",
  settings: "-p -c --package --call --from --with --spec",
  wraps: true,
  runsOperands: true,
  does: runPackage,
};
const NODE_VALUES = "-r -C --require --import --loader --env-file --env-file-if-exists --input-type --conditions";

export const INTERPRETERS: Rows = {
  "python, pypy, py": { ...interpreter("python", "-c", "-m -W -X"), lastOptions: "-c -m" },
  "node, nodejs, tsx, ts-node, zx": interpreter("javascript", "-e -p --eval --print", NODE_VALUES),
  perl: interpreter("perl", "-e -E", "-I -M -m -F"),
  ruby: interpreter("ruby", "-e", "-I -r -C"),
  php: interpreter("php", "-r", "-d -c -S -t"),
  "lua, luajit, osascript, Rscript, julia": interpreter("other", "-e", "-l"),
  "deno eval": { does: (use) => readForeignCode(use.operands[0] ?? "", "javascript", use) },
  "deno, deno run": { values: "--config --env-file", wraps: true, does: (use) => runScript(use, "javascript") },

  "npx, bunx, pnpx, uvx, npm exec, npm x, pnpm dlx, yarn dlx, bun x, pipx run, uv tool run": PACKAGE_RUNNER,
  npm: {
    values: "-w --workspace --registry --userconfig --tag --otp --loglevel --cache --omit",
    folder: "--prefix -C",
  },
  "pnpm, yarn, pnpm run, yarn run, bun run": { values: "-F --filter", folder: "-C --dir --cwd", does: runIfProgram },
  bun: {
    values: "-e -p --eval --print --filter --env-file",
    folder: "--cwd",
    does: (use) =>
      use.has("-e -p --eval --print")
        ? readForeignCode(use.value("-e -p --eval --print") ?? "", "javascript", use)
        : runIfProgram(use),
  },
  "pnpm exec, yarn exec, bundle exec, composer exec, poetry run, pipenv run, pdm run, hatch run, rye run": wrapper(),
  "rbenv exec, pyenv exec, asdf exec, volta run, pixi run, railway run, foreman run, sail, ddev exec": wrapper(),
  "nvm exec": wrapper("", 1),
  "conda run, mamba run, micromamba run": wrapper("-n -p --name --prefix"),
  "uv run": commandOrScript("-p --with --python --project --env-file --group --extra --package --config", "python"),
  "go run": commandOrScript("", "other"),
  "lerna exec": afterDashes(),
  "make, gmake": { values: "-f -I --file", folder: "-C --directory" },
  "cargo sqlx": { wraps: true, does: (use) => use.run(["sqlx", ...use.operands]) },
  cargo: { values: "-p -Z --package --manifest-path --features --target --bin --config" },
};
