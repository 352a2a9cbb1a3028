import { wildcard } from "../../config/patterns.js";

/**
 * Whether an address matches the domain of a Claude Code rule. Case and a closing dot make no difference. `*` alone is
 * any host and a leading `*.` any subdomain. Elsewhere `*` stops at a dot, so `example.*` is not `example.other.test`.
 */
export function matchesDomain(domain: string, { hostname }: URL): boolean {
  const wanted = labelsOf(asHostname(domain.trim()));
  const labels = labelsOf(hostname);
  const extra = labels.length - wanted.length;
  if (extra < 0 || (extra > 0 && wanted[0] !== "*")) return false;
  return wanted.every((label, at) => wildcard(label).test(labels[extra + at] ?? ""));
}

/** Spells a domain as a parsed address has it: `bücher.example` becomes `xn--bcher-kva.example`. */
function asHostname(domain: string): string {
  const address = `http://${domain}`;
  const isHostAlone = /^([^/:@?#\\]+|\[.*\])$/.test(domain);
  return isHostAlone && URL.canParse(address) ? new URL(address).hostname.replaceAll("%2A", "*") : domain;
}

function labelsOf(host: string): string[] {
  const labels = host.toLowerCase().split(".");
  while (labels.length > 1 && labels.at(-1) === "") labels.pop();
  return labels;
}
