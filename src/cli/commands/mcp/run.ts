import { escapeText } from "../../../base/text.js";
import type { Account } from "../../../handlers/mcp/oauth/account.js";
import { describeError } from "../../../handlers/mcp/oauth/provider.js";
import { HookrunError } from "../../../protocol/errors.js";
import { printJson } from "../../terminal/style.js";
import { accountsNamed } from "./accounts.js";
import { authorize } from "./authorize.js";

interface Options {
  config?: string;
  json?: boolean;
}

export async function login(name: string, options: Options): Promise<void> {
  const show = (address: URL) =>
    (options.json ? console.error : console.log)(`Open this address to log in:\n\n  ${address.href}\n`);
  for (const account of await accountsNamed(name, options)) {
    const granted = await authorize(account, show).catch((error: unknown) => {
      const cause = account.variables.quote(describeError(error));
      throw new HookrunError("config", `The login to "${name}" has failed: ${cause}`);
    });
    if (!account.save(granted)) throw cannotChange(account);
  }
  if (options.json) printJson({ server: name, logged_in: true });
  else console.log(`Logged in to ${escapeText(name)}.`);
}

export async function logout(name: string, options: Options): Promise<void> {
  const accounts = await accountsNamed(name, options);
  const hadLogin = accounts.some((account) => account.read());
  for (const account of accounts) if (!account.forget()) throw cannotChange(account);
  if (options.json) printJson({ server: name, logged_in: false });
  else console.log(`${hadLogin ? "Logged out of" : "You were not logged in to"} ${escapeText(name)}.`);
}

const cannotChange = ({ store }: Account): HookrunError =>
  new HookrunError("config", `The logins in ${store.folder} cannot be changed (${[...store.problems].join("; ")}).`);
