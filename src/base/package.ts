import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

// Both are replaced by scripts/build.js.
declare const __VERSION__: string;
declare const __BUILD_ID__: string;

export const version = (): string => __VERSION__;

/** Differs between any two builds, so that what one compiled is never reused by another. */
export const buildId = (): string => __BUILD_ID__;

/** A path in the installed package. This file runs from two folders below its root, built or not. */
export const packagePath = (...parts: string[]): string =>
  join(dirname(fileURLToPath(import.meta.url)), "..", "..", ...parts);

export const launcherPath = (): string => packagePath("bin", "hookrun.cjs");

/** The shell client of the resident server. */
export const clientPath = (): string => packagePath("bin", "hookrun-client");
