import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A bundler plugin that ships the licence of each package whose code is in the bundle. */
export function licenceNotices() {
  return {
    name: "licence-notices",
    generateBundle() {
      const folders = [...this.getModuleIds()].map((id) => /^[^\0]*node_modules.(@[^/\\]+.)?[^/\\]+/.exec(id)?.[0]);
      const notices = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
        const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
        const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
        return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
      });
      this.emitFile({ type: "asset", fileName: "LICENSES.txt", source: notices.join("\n\n---\n\n") });
    },
  };
}
