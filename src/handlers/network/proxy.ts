import { setMaxListeners } from "node:events";
import type { Agent, AgentOptions } from "node:http";
import { BlockList, isIP } from "node:net";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";
import type { Env } from "../../base/env.js";
import { NoReply } from "./no-reply.js";

export interface Proxy {
  /** The variable that names it. Its value may hold a password, so messages give this in its place. */
  variable: string;
  /** `signal` ends a connection that the proxy has left waiting, which the agent does not hold yet. */
  agentWith(settings: AgentOptions, signal: AbortSignal): Agent;
}

const LOOPBACK = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0", "::"];
/** Chromium's word for "send loopback addresses through the proxy too". */
const PROXY_LOOPBACK = "<-loopback>";

/** The proxy for an address, if the environment names one. As in curl, a name in lower case comes first. */
export function proxyFor(url: URL, env: Env): Proxy | undefined {
  const isSecure = url.protocol === "https:";
  const variable = [isSecure ? "https_proxy" : "http_proxy", "all_proxy"]
    .flatMap((name) => [name, name.toUpperCase()])
    .find((name) => env[name]?.trim());
  const listed = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  const direct = listed.includes(PROXY_LOOPBACK) ? listed : [...listed, ...LOOPBACK];
  if (!variable || direct.some((entry) => covers(entry, url))) return undefined;

  const value = env[variable]?.trim() ?? "";
  const address = value.includes("://") ? value : `http://${value}`;
  if (!/^(https?|socks(4a?|5h?)?):/i.test(address) || !URL.canParse(address))
    throw new NoReply(`${variable} is not the address of an HTTP or SOCKS proxy, such as http://proxy:3128`, false);
  return {
    variable,
    agentWith(settings, signal) {
      // This agent would take the idle time for a limit on connecting, and on the wait for a reply.
      if (/^socks/i.test(address)) return Object.assign(new SocksProxyAgent(address, settings), { timeout: null });
      setMaxListeners(0, signal);
      return new (isSecure ? HttpsProxyAgent : HttpProxyAgent)(address, { ...settings, signal });
    },
  };
}

/** An entry of NO_PROXY is `*`, a domain with those below it, an IP address or a range, and may name a port. */
function covers(entry: string, url: URL): boolean {
  const [, name = entry, port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (port !== undefined && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  if (name === "*") return true;
  const host = url.hostname.replace(/^\[|[\].]$/g, "");
  if (isIP(host)) return isInRange(host, name);
  const domain = name.replace(/^\*?\.|\.$/g, "");
  return domain !== "" && (host === domain || host.endsWith(`.${domain}`));
}

function isInRange(host: string, range: string): boolean {
  const [start = "", prefix] = range.split("/");
  const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const allBits = isIP(start) === 6 ? 128 : 32;
  if (!isIP(start) || (prefix !== undefined && !(/^\d+$/.test(prefix) && Number(prefix) <= allBits))) return false;
  const list = new BlockList();
  list.addSubnet(start, Number(prefix ?? allBits), familyOf(start));
  return list.check(host, familyOf(host));
}
