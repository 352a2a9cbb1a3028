import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { codeOf } from "../base/errors.js";
import { version } from "../base/package.js";
import { abortSignalOf } from "../base/signal.js";
import { isRefusal } from "../protocol/answer.js";
import { LIMITS, MIB } from "../protocol/limits.js";
import { failed } from "../protocol/outcome.js";
import { readText } from "../protocol/output.js";
import { targetOf, Variables, type HttpTarget } from "./endpoint.js";
import type { Handler } from "./handler.js";

/** A web page is recognised by its body, because many servers label any string as text/html. */
const WEB_PAGE = /^\s*(<\?xml[^>]{0,200}>\s*|<!--[^>]{0,2000}>\s*){0,5}<(!doctype html|html|head[\s>]|body[\s>])/i;

/** POSTs the payload, and reads a 2xx reply as it would a command's stdout. */
export const postPayload: Handler<"http"> = async (action, { hook, env, input, signal }) => {
  const variables = new Variables(env, action.allowedEnvVars);
  const target = targetOf(action, variables);
  if (!("url" in target)) return target;
  try {
    const reply = await post(target, input(), abortSignalOf(signal));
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
    return failed("service", `got no reply from its server (${codeOf(error) ?? "the request failed"})`);
  }
};

/** Uses node:http or node:https, because `fetch` takes several times as long to load. */
async function post({ url, headers }: HttpTarget, body: Buffer, signal: AbortSignal): Promise<IncomingMessage> {
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const ours = {
    "content-type": "application/json",
    accept: "application/json, text/plain",
    "accept-encoding": "identity",
    "user-agent": `hookrun/${version()}`,
  };
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", headers: { ...ours, ...headers }, agent: false, signal }, resolve)
      .on("error", reject)
      .end(body);
  });
}

const DECOMPRESSORS = new Map([
  ["gzip", "createUnzip"],
  ["x-gzip", "createUnzip"],
  ["deflate", "createUnzip"],
  ["br", "createBrotliDecompress"],
] as [string, "createUnzip" | "createBrotliDecompress"][]);

/** Some servers compress a reply without being asked to. */
async function decompressed(reply: IncomingMessage): Promise<Readable> {
  const create = DECOMPRESSORS.get(reply.headers["content-encoding"]?.toLowerCase() ?? "");
  // An error reaches the reader of the last stream.
  return create ? pipeline(reply, (await import("node:zlib"))[create](), () => {}) : reply;
}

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
