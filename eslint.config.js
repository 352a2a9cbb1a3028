import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

/** Imports point one way. Each folder of src/ may import itself, generated/ and the folders listed here. */
const MAY_IMPORT = {
  protocol: [],
  state: ["protocol"],
  handlers: ["protocol"],
  config: ["protocol", "state"],
  engine: ["protocol", "state", "handlers", "config"],
  agents: ["protocol", "state", "config"],
  cli: ["protocol", "state", "handlers", "config", "engine", "agents"],
};

const importDirection = Object.entries(MAY_IMPORT).flatMap(([folder, allowed]) => {
  const banned = Object.keys(MAY_IMPORT).filter((other) => other !== folder && !allowed.includes(other));
  if (banned.length === 0) return [];
  const source = `/^(\\.\\.\\u002F)+(${banned.join("|")})\\u002F/`;
  const selector = `:matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration)[source.value=${source}]`;
  const message = `${folder}/ may import only: ${allowed.join(", ") || "itself"}.`;
  return [{ files: [`src/${folder}/**`], rules: { "no-restricted-syntax": ["error", { selector, message }] } }];
});

export default defineConfig(
  { ignores: ["dist", "src/generated", "fixtures/state-v1"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["src/**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
  { files: ["test/**/*.ts"], extends: [ts.configs.recommended] },
  importDirection,
  {
    // The engine is handed its environment and folder, so that one process can serve many calls at once.
    files: ["src/{protocol,state,handlers,config,engine}/**"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...["env", "cwd", "chdir"].map((property) => ({ object: "process", property })),
      ],
    },
  },
);
