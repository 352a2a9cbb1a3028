import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect } from "vitest";

export const schema = (name) =>
  JSON.parse(readFileSync(new URL(`../../schemas/${name}.schema.json`, import.meta.url), "utf8"));

const ajv = new Ajv({ allowUnionTypes: true, keywords: ["tsType"] });
for (const name of ["answer", "config", "payload", "response", "serve"])
  ajv.addSchema(schema(name), `${name}.schema.json`);

export function expectValid(name, value) {
  ajv.validate(`${name}.schema.json`, value);
  expect(ajv.errors).toBeNull();
}
