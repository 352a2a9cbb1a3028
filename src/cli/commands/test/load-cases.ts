import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { isObject, type JsonObject } from "../../../base/json.js";
import { packagePath } from "../../../base/package.js";
import { Checker, show } from "../../../config/compile/checker.js";
import { parseConfig } from "../../../config/parse/index.js";
import { readTextFile } from "../../../config/parse/read-text.js";
import { formatProblem, type Path, type Problem } from "../../../config/problem.js";
import type { Validator } from "../../../generated/validate-config.js";
import { shortPath } from "../../terminal/style.js";
import { unknownName } from "../../unknown-name.js";

export interface Case {
  name: string;
  event: string;
  payload?: JsonObject;
  agent?: string;
  hooks?: string[];
  env?: JsonObject;
  expect: JsonObject;
  file: string;
  line?: number;
}

const FILE_KEYS = ["$schema", "version", "defaults", "cases"];

/** The cases in files and folders, and what is wrong in any of them. */
export async function loadCases(paths: readonly string[]): Promise<{ cases: Case[]; errors: string[] }> {
  const check = caseChecker();
  const loaded = await Promise.all([...new Set(paths.flatMap(filesAt))].map((file) => loadFile(file, check)));
  return { cases: loaded.flatMap(({ cases }) => cases), errors: loaded.flatMap(({ errors }) => errors) };
}

function filesAt(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(ya?ml|json[5c]?)$/i.test(name) && !/(^|[/\\])(\.|fixtures[/\\])/.test(name))
    .sort()
    .map((name) => join(path, name));
}

type CheckCase = (given: JsonObject, checker: Checker) => void;

async function loadFile(file: string, check: CheckCase): Promise<{ cases: Case[]; errors: string[] }> {
  const errorOf = (problem: Omit<Problem, "severity">) =>
    formatProblem(shortPath(file), { ...problem, severity: "error" });
  const read = readTextFile(file);
  const parsed = "text" in read ? await parseConfig(file, read.text) : { problem: { message: read.problem } };
  if ("problem" in parsed) return { cases: [], errors: [errorOf(parsed.problem)] };

  const locate = parsed.locator();
  const errors: string[] = [];
  const checkerAt = (path: Path) =>
    new Checker((_, at, message) => errors.push(errorOf({ ...locate(at), message })), path);
  const cases = entriesOf(parsed.data, checkerAt([])).flatMap(([given, path]) => {
    const checker = checkerAt(path);
    if (isObject(given)) check(given, checker);
    else checker.error([], `found ${show(given)} where a case belongs. Give it a name, an event and expect.`);
    return checker.errors.length > 0 ? [] : { ...(given as Case), file, line: locate(path)?.line };
  });
  return { cases: cases.map((found) => ({ ...found, name: String(found.name) })), errors };
}

function entriesOf(data: unknown, checker: Checker): [given: unknown, path: Path][] {
  if (Array.isArray(data)) return data.map((given, index) => [given, [index]]);
  if (!isObject(data) || !("cases" in data)) return data == null ? [] : [[data, []]];
  refuseUnknownKeys(data, FILE_KEYS, [], checker);
  if (data.version !== undefined && data.version !== 1)
    checker.error("version", `has version ${show(data.version)}. This hookrun reads version 1.`);
  const defaults = checker.object("defaults", data.defaults);
  return [data.cases ?? []]
    .flat()
    .map((given, index) => [isObject(given) ? { ...defaults, ...given } : given, ["cases", index]]);
}

/** A key that is ignored would make a case pass that checks nothing, so each unknown one is an error. */
function refuseUnknownKeys(value: JsonObject, known: string[], at: Path, checker: Checker): void {
  for (const key of Object.keys(value).filter((name) => !known.includes(name)))
    checker.error([...at, key], unknownName("key", key, known, `The keys here are ${known.join(", ")}.`));
}

function caseChecker(): CheckCase {
  const schema = JSON.parse(readFileSync(packagePath("schemas", "test.schema.json"), "utf8")) as {
    definitions: { CaseKeys: { properties: { expect: { properties: JsonObject } } } };
  };
  const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, validateSchema: false, meta: false });
  const isCase = ajv.addSchema(schema, "test").getSchema("test#/definitions/TestCase") as Validator<Case>;
  const { properties } = schema.definitions.CaseKeys;
  return (given, checker) => {
    refuseUnknownKeys(given, Object.keys(properties), [], checker);
    if (isObject(given.expect))
      refuseUnknownKeys(given.expect, Object.keys(properties.expect.properties), ["expect"], checker);
    if (checker.errors.length === 0) checker.valid(isCase, Object.keys(properties), given);
  };
}
