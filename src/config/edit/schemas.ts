import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../base/package.js";
import { statsOf } from "../../paths/stats.js";
import type { Edit } from "../../user-files/edit.js";

/** How a new config starts. The path is relative, so that it resolves offline and in every clone. */
export const CONFIG_HEADER = `# yaml-language-server: $schema=./schemas/config.schema.json
$schema: ./schemas/config.schema.json
`;

/** Copies a schema, and those that it refers to, into `schemas/` in a folder. A copy that is there is left alone. */
export function copySchemas(edit: Edit, folder: string, name: string): void {
  const names = new Set([`${name}.schema.json`]);
  for (const file of names) {
    const text = readFileSync(packagePath("schemas", file), "utf8");
    for (const [other] of text.matchAll(/(?<="\$ref": ")[\w-]+\.schema\.json/g)) names.add(other);
    if (!statsOf(join(folder, "schemas", file))) edit.write(join(folder, "schemas", file), text);
  }
}
