import type { IncomingMessage } from "node:http";
import { codeOf } from "../base/errors.js";
import { abortSignalOf } from "../base/signal.js";
import { isRefusal } from "../protocol/answer.js";
import { LIMITS, MIB } from "../protocol/limits.js";
import { failed } from "../protocol/outcome.js";
import { readText } from "../protocol/output.js";
import { targetOf, Variables } from "./endpoint.js";
import type { Handler } from "./handler.js";
import { Connections, decompressed, proxySettingsOf } from "./network/connections.js";
import { NoReply } from "./network/no-reply.js";

/** A web page is recognised by its body, because many servers label any string as text/html. */
const WEB_PAGE = /^\s*(<\?xml[^>]{0,200}>\s*|<!--[^>]{0,2000}>\s*){0,5}<(!doctype html|html|head[\s>]|body[\s>])/i;

/** POSTs the payload, and reads a 2xx reply as it would a command's stdout. */
export const postPayload: Handler<"http"> = async (action, attempt) => {
  const { hook, env, input, signal, resident } = attempt;
  const variables = new Variables(env, action.allowedEnvVars);
  const target = targetOf(action, variables);
  if (!("url" in target)) return target;
  const lease = await resident?.warm.take(
    { kind: "connection", key: `${target.url.origin} ${proxySettingsOf(env)}`, version: "", isShared: true },
    attempt,
    () => new Connections(env, true),
  );
  const connections = lease?.value ?? new Connections(env, false);
  const headers = { "content-type": "application/json", accept: "application/json, text/plain", ...target.headers };
  try {
    const reply = await connections.send(target.url, {
      method: "POST",
      headers,
      body: input(),
      signal: abortSignalOf(signal),
    });
    const [status, body] = [reply.statusCode ?? 0, await bodyOf(reply)];
    if (body === undefined) return failed("oversized", `got a reply of more than ${LIMITS.answerBytes / MIB} MiB`);
    if (status < 300 && hook.output === "auto" && WEB_PAGE.test(body))
      return failed("service", "got a web page in place of an answer", "Check the url, and whether it needs a login.");
    const read = readText(hook, body);
    if (status < 300 || isRefusal(read.answer)) return read;
    return status < 400
      ? failed("service", `got a redirect (HTTP ${status}), which is not followed`, "Put the final address in url.")
      : failed("service", `got HTTP ${status} from its server`, variables.quote(body));
  } catch (error) {
    if (/^(Z_|ERR__ERROR_)/.test(codeOf(error) ?? ""))
      return failed("malformed", "got a reply that cannot be decompressed");
    const cause = error instanceof NoReply ? error.message : codeOf(error);
    return failed("service", `got no reply from its server (${cause ?? "the request failed"})`);
  } finally {
    if (!lease) await connections.end();
    else if (signal.aborted) await lease.discard();
    else lease.release();
  }
};

/** Returns undefined if the body is larger than an answer may be. */
async function bodyOf(reply: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await decompressed(reply)) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > LIMITS.answerBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
