export const MIB = 1024 * 1024;

export const LIMITS = {
  payloadBytes: 64 * MIB,
  depth: 200,
  answerBytes: 16 * MIB,
  configBytes: MIB,
  parallelHooks: 32,
  backgroundHooks: 64,
  /** The longest delay that a Node timer can hold. */
  durationMs: 2 ** 31 - 1,
} as const;
