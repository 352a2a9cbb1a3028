import type { Env } from "../base/env.js";
import { PastLimit } from "../protocol/errors.js";
import type { Payload } from "../protocol/payload.js";
import type { Context } from "./context.js";
import { invoke } from "./invoke.js";
import { Budget, MAX_COMMAND_CHARS, MAX_SCRIPT_STEPS, MAX_STEPS, nestedTooDeeply } from "./limits.js";
import { absolute } from "./paths.js";
import { readPowerShell } from "./powershell.js";
import { emptyReading, type Reading } from "./reading.js";
import { recordAccess, recordUnclear } from "./record.js";
import { FOLDER, Scope } from "./scope.js";
import { readCode } from "./syntax/code.js";
import { visit } from "./syntax/walk.js";
import { useOf, type ToolUse } from "./tools.js";
import { fromOutside } from "./word.js";

/** Where a command starts. */
export interface Place {
  folder: string;
  project: string;
  /** The variables whose values are known. */
  variables: Readonly<Record<string, string>>;
  usesDisk: boolean;
  /** One budget for the command and its scripts, in place of the usual two. */
  budget?: Budget;
}

/**
 * The variables of hookrun's own environment that the agent's shell is taken to share. They name folders. Any other
 * could hold a secret, which would then show in the effects.
 */
const SHARED_VARIABLE = /^(USER|TMPDIR|KUBECONFIG|[A-Z_]+_(HOME|DIR))$/;

/** What a tool call does. Throws `PastLimit` for a command that is too large to follow. */
export function readToolCall(payload: Payload, env: Env, budget?: Budget): Reading {
  const { home } = payload.context.user;
  const use = useOf(payload);
  const inHome = (path: string) => fromOutside(path).replace(/^~(?=\/|$)/, () => home);
  const variables: Record<string, string> = { TMPDIR: "/tmp" };
  for (const name of Object.keys(env)) {
    const value = SHARED_VARIABLE.test(name) ? env[name] : undefined;
    if (value) variables[name] = value;
  }
  const place = {
    folder: absolute(inHome(use.folder ?? "."), payload.cwd),
    project: payload.context.environment.project_dir,
    variables: { ...variables, HOME: home },
    usesDisk: true,
    budget,
  };
  const { reads, writes, deletes, mentions } = use;
  return read(
    {
      ...use,
      reads: reads?.map(inHome),
      writes: writes?.map(inHome),
      deletes: deletes?.map(inHome),
      mentions: mentions?.map(inHome),
    },
    place,
  );
}

export function read(use: ToolUse, place: Place): Reading {
  const { shell, powershell, words, reads = [], writes = [], deletes = [], mentions = [], unclear = [] } = use;
  if ((shell ?? powershell ?? words?.join(" ") ?? "").length > MAX_COMMAND_CHARS)
    throw new PastLimit(`is longer than ${MAX_COMMAND_CHARS} characters`);
  const context = startAt(place);
  const { reading, deferred, uncalled } = context.shared;
  try {
    if (shell !== undefined) readCode(fromOutside(shell), context);
    if (powershell !== undefined) readPowerShell(fromOutside(powershell), context);
    if (words) invoke(words.map(fromOutside), context);
    for (const readTrap of deferred) readTrap();
  } catch (error) {
    // The parser recurses too, and runs out of stack before the reader has counted the levels.
    throw error instanceof RangeError ? nestedTooDeeply() : error;
  }
  for (const path of reads) recordAccess(path, { kind: "read" }, context);
  for (const path of writes) recordAccess(path, { kind: "write" }, context);
  for (const path of deletes) recordAccess(path, { kind: "delete" }, context);
  for (const path of mentions) recordAccess(path, { kind: "mention" }, context);
  // An agent's shell may live on, and a later command may call a function that this one only defines.
  for (const text of [...unclear, ...uncalled.values()]) recordUnclear(text, context);
  return reading;
}

function startAt({ folder, project, variables, usesDisk, budget }: Place): Context {
  const scope = new Scope();
  scope.set(FOLDER, [folder]);
  for (const [name, value] of Object.entries(variables)) {
    scope.set(name, [value]);
    scope.export(name);
  }
  const shared = {
    reading: emptyReading(),
    project,
    usesDisk,
    scriptBudget: budget ?? new Budget(MAX_SCRIPT_STEPS),
    files: new Map(),
    folders: new Set<string>(),
    uncalled: new Map(),
    sources: new Map(),
    deferred: [],
    visit,
    invoke,
  };
  return { shared, scope, budget: budget ?? new Budget(MAX_STEPS), depth: 0, source: "", repeats: 1, active: [] };
}
