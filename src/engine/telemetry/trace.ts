import type { Env } from "../../base/env.js";
import { fingerprint } from "../../base/fingerprint.js";

/** W3C Trace Context: version, trace id, parent id and flags. Only a later version may add fields. */
const TRACEPARENT = /^(?!ff|00.{54})[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-.*)?$/;

/**
 * The trace of a call: its caller's, or a new one. Spans are made afterwards, in another process, so their ids are
 * fixed beforehand, without the SDK. The id of a call's span is its run id.
 */
export function traceOf(env: Env, runId: string): { traceId: string; parentId?: string; flags: string } {
  const [, traceId = runId + fingerprint(runId), parentId, flags = "01"] =
    TRACEPARENT.exec(env.TRACEPARENT?.trim() ?? "") ?? [];
  return { traceId, parentId, flags };
}

/** The environment of one run of a hook, in which TRACEPARENT names that run's span. */
export function tracedEnv(env: Env, runId: string, spanId: string): Env {
  const { traceId, flags } = traceOf(env, runId);
  return { ...env, TRACEPARENT: `00-${traceId}-${spanId}-${flags}` };
}
