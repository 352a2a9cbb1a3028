import { lstatSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { ExportResultCode, type ExportResult } from "@opentelemetry/core";
import type { Env } from "../../base/env.js";
import { readTextFile } from "../../config/parse/read-text.js";
import { HookrunError } from "../../protocol/errors.js";
import { configFolder } from "../../state/folders.js";

/** Each call's export keeps a process alive, so a dead collector gets less than the SDK's ten seconds. */
const TIMEOUT_MS = 3000;

const isOtel = (name: string): boolean => name.startsWith("OTEL_");

/**
 * Claude Code keeps OTEL_* from its hooks, so the variables may also stand in `otel.env`. That file replaces them
 * all: a mixture could send one collector's token to another. Returns the environment that the SDK will see.
 */
export function adoptVariables(env: Env): Env {
  const file = join(configFolder(env), "otel.env");
  if (!lstatSync(file, { throwIfNoEntry: false })) return env;
  const read = readTextFile(file);
  if ("problem" in read) throw new HookrunError("config", `${file} ${read.problem}`);
  const variables = variablesIn(file, read.text);
  // eslint-disable-next-line no-restricted-properties -- The SDK reads its settings nowhere else.
  const live = process.env;
  for (const name of Object.keys(live).filter(isOtel)) delete live[name];
  return Object.assign(live, variables);
}

/** Node's parser gets one assignment at a time, because in Node 20 an indented comment swallows the line below it. */
function variablesIn(file: string, text: string): Env {
  const entries = text.split("\n").flatMap((written, index) => {
    const line = written.trim().replace(/^export\s+/, "");
    if (!isOtel(line)) return [];
    const [assignment, name] = /^(\w+)\s*=\s*/.exec(line) ?? [];
    if (!assignment) throw new HookrunError("config", `${file}:${index + 1} is not an assignment. Write NAME=value.`);
    return Object.entries(parseEnv(`${name}=${line.slice(assignment.length)}\n`));
  });
  return Object.fromEntries(entries);
}

interface Exporter<Data> {
  export(data: Data, done: (result: ExportResult) => void): void;
}

type Encodings<Data> = Record<
  "http/protobuf" | "http/json",
  new (options: { timeoutMillis?: number }) => Exporter<Data>
>;

/**
 * Sends one signal as the variables direct. The SDK reads the endpoint, headers, compression and certificates itself.
 */
export async function deliver<Data>(
  signal: "TRACES" | "METRICS",
  data: Data,
  encodings: Encodings<Data>,
  env: Env,
): Promise<void> {
  const exporters = (env[`OTEL_${signal}_EXPORTER`]?.trim() || "otlp").toLowerCase().split(/\s*,\s*/);
  if (!exporters.includes("otlp") || exporters.includes("none")) return;
  const setting = (key: string) =>
    env[`OTEL_EXPORTER_OTLP_${signal}_${key}`]?.trim() || env[`OTEL_EXPORTER_OTLP_${key}`]?.trim() || undefined;
  // The SDK would replace a missing or mistyped endpoint by its default, and send the headers there.
  const endpoint = setting("ENDPOINT") ?? "";
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint))
    throw new HookrunError(
      "config",
      `set OTEL_EXPORTER_OTLP_ENDPOINT to an http:// or https:// address, in ${join(configFolder(env), "otel.env")}.`,
    );
  const protocol = setting("PROTOCOL")?.toLowerCase() ?? "http/protobuf";
  if (protocol !== "http/protobuf" && protocol !== "http/json")
    throw new HookrunError("config", "set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json.");
  const exporter = new encodings[protocol]({ timeoutMillis: setting("TIMEOUT") ? undefined : TIMEOUT_MS });
  const { code, error } = await new Promise<ExportResult>((done) => exporter.export(data, done));
  if (code !== ExportResultCode.SUCCESS) throw error ?? new Error();
}
