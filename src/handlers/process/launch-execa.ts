import { execa } from "execa";
import type { Launch } from "./supervise.js";

/** For hooks that no agent waits for, and for all on Windows, where execa resolves `.cmd` files and `#!` lines. */
export const launch: Launch = (program, args, { cwd, env, detached }) => {
  const child = execa(program, args, { cwd, env, detached, extendEnv: false, buffer: false, reject: false });
  // Its promise also waits for the pipes, so it serves only to learn of a launch that failed.
  void child.then((result) => child.pid === undefined && child.emit("error", result));
  return child;
};
