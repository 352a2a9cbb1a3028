import { join } from "node:path";
import { objectOf, stringOf, withoutNullish } from "../../../base/json.js";
import { configText, saveConfig, withHooksReplaced, type ConfigTarget } from "../../../config/edit/add-hooks.js";
import type { Edit } from "../../../user-files/edit.js";

// The first release copied its guards into a project as scripts. Those keep running until the user upgrades.

export const UPGRADE_NOTE =
  "Its scripts in the recipes folder no longer run, so changes that you made to them do not apply.";

/** The list that the copy of secret-files came with. The built-in guard covers it. */
const COPIED_SECRET_FILES = new Set(
  (
    ".env .env.* .envrc !.env.example !.env.sample !.env.template !.env.dist *.pem *.p12 *.pfx *.keystore id_rsa " +
    "id_ecdsa id_ed25519 .ssh .ssh/* !*.pub !.ssh/config !.ssh/known_hosts .gnupg .gnupg/* .aws .aws/credentials " +
    ".kube/config .docker/config.json gh/hosts.yml .netrc .pgpass .pypirc .git-credentials credentials.json " +
    "secrets.json secrets.y*ml"
  ).split(" "),
);

/** The built-in guard whose copied script a command runs. */
export const guardCopiedIn = (command: string): string | undefined =>
  /\/recipes\/(destructive-commands|secret-files|redact-secrets)\.(?:awk|mjs)"?$/.exec(command.trim())?.[1];

/** Puts the built-in guard in place of its copy. Returns whether the config had one. */
export async function upgradeGuard(edit: Edit, target: ConfigTarget, name: string): Promise<boolean> {
  const text = await withBuiltInGuard(target.file, configText(edit, target), name);
  if (text === undefined) return false;
  upgradeCases(edit, target, name);
  saveConfig(edit, target, text);
  return true;
}

/** The text of a config with the built-in guard in place of its copy, or undefined if it has none. Other keys stay. */
const withBuiltInGuard = (file: string, text: string, name: string): Promise<string | undefined> =>
  withHooksReplaced(file, text, ({ command, shell, env, matcher, id, ...rest }) => {
    if (guardCopiedIn(stringOf(command) ?? "") !== name) return undefined;
    const added = (stringOf(objectOf(env).SECRET_FILES)?.match(/\S+/g) ?? []).filter(
      (each) => !COPIED_SECRET_FILES.has(each),
    );
    return withoutNullish({
      id,
      guard: name,
      // The copy saw only Bash, and other tools run commands too.
      matcher: matcher === "Bash" && name === "destructive-commands" ? undefined : matcher,
      env: added.length > 0 ? { SECRET_FILES: added.join(" ") } : undefined,
      critical: rest.fallback === undefined && rest.onFailure === undefined ? false : undefined,
      ...rest,
    });
  });

/** One copied case pushes the current branch with a lease, which the built-in guard refuses on the default branch. */
function upgradeCases(edit: Edit, { folder }: ConfigTarget, name: string): void {
  const file = join(folder, "tests", `${name}.yaml`);
  const text = edit.read(file) ?? "";
  const upgraded = text.replace('"git push --force-with-lease"', '"git push --force-with-lease origin topic"');
  if (upgraded !== text) edit.write(file, upgraded);
}
