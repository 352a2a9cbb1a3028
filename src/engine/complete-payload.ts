import { resolve } from "node:path";
import type { InputPayload, Payload } from "../protocol/payload.js";
import { userOf } from "../state/folders.js";
import type { Scene } from "./call.js";

interface Facts {
  scene: Scene;
  host: string | undefined;
  cwd: string;
  projectDir: string;
  sequence: number;
}

export const DEFAULT_HOST = "cli";

/** The payload that hooks get: the caller's, with what hookrun fills in. `previous` is the scheduler's alone. */
export function completePayload({ previous, ...input }: InputPayload, { scene, ...facts }: Facts): Payload {
  const { event, env, session } = scene;
  const environment = {
    platform: process.platform,
    arch: process.arch,
    shell: env.SHELL ?? env.ComSpec ?? "",
    project_dir: facts.projectDir,
  };
  return {
    ...input,
    version: 1,
    event: event.name,
    hook_event_name: event.claudeName ?? event.name,
    timestamp: input.timestamp ?? new Date(scene.now()).toISOString(),
    sequence: input.sequence ?? facts.sequence,
    cwd: resolve(facts.cwd, input.cwd ?? "."),
    host: facts.host ?? DEFAULT_HOST,
    context: {
      ...input.context,
      user: merged(userOf(env), input.context?.user),
      environment: merged(environment, input.context?.environment),
    },
    ...(event.stop && { stop_hook_active: input.stop_hook_active ?? session.thread.stopBlocks > 0 }),
  };
}

/** The caller's own keys under the same name are kept. */
const merged = <T extends object>(ours: T, theirs: unknown): T =>
  typeof theirs === "object" ? { ...ours, ...theirs } : ours;
