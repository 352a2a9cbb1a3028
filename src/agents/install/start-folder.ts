import { ancestry } from "../../config/find/repository.js";
import type { InstallLocation, ProjectSearch } from "./setup.js";

export const startOf = ({ startDir, projectDir }: InstallLocation): string => startDir ?? projectDir;

/** The folders whose project settings an agent reads when it is started in `start`, outermost first. */
export function foldersSearched(start: string, search: ProjectSearch = "start"): string[] {
  const folders = ancestry(start);
  const paths = folders.map(({ path }) => path);
  const top = folders.findLastIndex((folder) => folder.top);
  if (search === "start" || (top < 0 && search !== "upward")) return paths.slice(-1);
  return search === "repository-top" ? paths.slice(top, top + 1) : paths.slice(Math.max(top, 0));
}

/** The top of the repository that holds a folder or, outside any, the folder itself. */
export const repositoryTop = (folder: string): string => foldersSearched(folder, "repository-top")[0] ?? folder;
