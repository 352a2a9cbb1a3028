import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const HEADING = "hookrun's bundles contain code from the packages below, each under its own licence.";

/**
 * The licence and notice files of every package that one of these bundled modules belongs to, as one text.
 * @param {string[]} modules
 */
export function licenceNotices(modules) {
  const folders = modules.flatMap((id) => /^[^\0]*node_modules.(@[^/\\]+.)?[^/\\]+/.exec(id)?.[0] ?? []);
  const notices = new Set([...new Set(folders)].map(noticeOf));
  return `${[HEADING, ...[...notices].sort()].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  const holder = author ? `By ${author.name ?? author}. ` : "";
  if (texts.length === 0)
    texts.push(`${holder}It ships no licence file; the terms are at https://spdx.org/licenses/${license}.`);
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}
