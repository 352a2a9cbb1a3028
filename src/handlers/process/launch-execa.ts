import { execa } from "execa";
import type { Launch } from "./supervise.js";

/** Launches background hooks, and every command hook on Windows, where execa resolves `.cmd` files and `#!` lines. */
export const launch: Launch = (program, args, { cwd, env, detached }) => {
  const child = execa(program, args, { cwd, env, detached, extendEnv: false, buffer: false, reject: false });
  // execa's promise also waits for the pipes to close, so it is used only to detect a launch that failed.
  void child.then((result) => child.pid === undefined && child.emit("error", result));
  return child;
};
