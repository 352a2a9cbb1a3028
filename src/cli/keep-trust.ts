import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { ConfigTarget } from "../config/edit/add-hooks.js";
import { loadConfig, type Layer } from "../config/load.js";
import { approve, changedScripts, prepareApproval, recordAsAccepted } from "../config/trust/approval.js";
import { currentLocation, userStore } from "./location.js";

/**
 * Makes an edit that the user asked for, and approves the result only if the workspace held nothing unapproved
 * before it. Returns whether the edited config is in force.
 */
export async function editKeepingTrust(target: ConfigTarget, edit: () => void | Promise<void>): Promise<boolean> {
  const before = target.scope === "workspace" ? await layerOf(target, false) : undefined;
  const pending = before !== undefined && (await hasPending(before, target));
  await edit();
  if (target.scope === "global" || before?.trust === "always") return true;
  return !pending && approveOnDisk(target, false);
}

export const trustAlways = (target: ConfigTarget): Promise<boolean> => approveOnDisk(target, true);

async function approveOnDisk(target: ConfigTarget, always: boolean): Promise<boolean> {
  const layer = await layerOf(target, true);
  if (!layer || !approve(userStore(), await prepareApproval(userStore(), layer), always)) return false;
  await recordAsAccepted({ ...currentLocation(), cwd: layer.root }, userStore());
  return true;
}

/** The layer of a workspace config: as it is in force, or as it is on disk. */
async function layerOf({ folder }: ConfigTarget, onDisk: boolean): Promise<Layer | undefined> {
  const root = dirname(folder);
  const { layers } = await loadConfig({ ...currentLocation(), cwd: root, trust: onDisk }, userStore(true));
  return layers.find((layer) => layer.needsTrust && layer.root === root);
}

async function hasPending(layer: Layer, { file }: ConfigTarget): Promise<boolean> {
  if (layer.trust !== "approved" || (layer.record?.latest && !existsSync(file))) return true;
  const approval = await prepareApproval(userStore(true), layer);
  return changedScripts(approval, layer.record).length > 0;
}
