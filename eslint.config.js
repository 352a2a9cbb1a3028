import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";
import { importRules } from "./scripts/lint/imports.js";

const FOUNDATION = ["base", "generated", "protocol"];

/** Imports point one way. Each folder of src/ may import itself and the folders listed here. */
const MAY_IMPORT = {
  base: [],
  paths: ["base"],
  protocol: ["base", "generated"],
  state: FOUNDATION,
  shell: [...FOUNDATION, "paths"],
  guards: [...FOUNDATION, "paths", "shell", "state"],
  handlers: [...FOUNDATION, "shell", "guards"],
  config: [...FOUNDATION, "paths", "shell", "guards", "state"],
  engine: [...FOUNDATION, "paths", "shell", "state", "config", "handlers"],
  agents: [...FOUNDATION, "paths", "shell", "state", "config", "engine"],
  resident: [...FOUNDATION, "state", "handlers", "engine"],
  cli: [...FOUNDATION, "paths", "shell", "guards", "state", "config", "handlers", "engine", "agents", "resident"],
  "index.ts": [...FOUNDATION, "engine"],
};

const STAGES = ["layers", "select", "run", "respond", "report"].map((stage) => `engine/${stage}`);

/** What differs between the calls that one process may serve. A call is handed these. */
const PROCESS_GLOBALS = ["argv", "env", "cwd", "chdir", "stdin", "stdout", "stderr", "exit", "exitCode"];

export default defineConfig(
  { ignores: ["dist", "src/generated", "fixtures/state-v1"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["src/**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { imports: { rules: importRules } },
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "imports/direction": ["error", MAY_IMPORT],
      "imports/one-entry": ["error", STAGES],
      "imports/no-circle": "error",
    },
  },
  { files: ["test/**/*.ts", "bridges/**/*.ts"], extends: [ts.configs.recommended] },
  {
    files: ["src/{base,paths,protocol,state,shell,guards,handlers,config,engine,agents,resident,cli/fire}/**"],
    // This file is a program of its own.
    ignores: ["src/handlers/module/host.ts"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": ["error", ...PROCESS_GLOBALS.map((property) => ({ object: "process", property }))],
    },
  },
);
