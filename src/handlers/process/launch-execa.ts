import { execa, type Options } from "execa";
import type { Launch } from "./start.js";

/** Launches background hooks, and every command hook on Windows, where execa resolves `.cmd` files and `#!` lines. */
export const launch: Launch = (program, args, options) => {
  // execa takes any descriptor, though its types list only those up to 9.
  const stdio = options.stdio as Options["stdio"];
  const child = execa(program, args, { ...options, stdio, extendEnv: false, buffer: false, reject: false });
  // execa's promise also waits for the pipes to close, so it is used only to detect a launch that failed.
  void child.then((result) => child.pid === undefined && child.emit("error", result));
  return child;
};
