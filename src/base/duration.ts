export const DAY_MS = 24 * 60 * 60 * 1000;

/** The longest delay that a Node timer can hold. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export const formatDuration = (milliseconds: number): string =>
  milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${Number((milliseconds / 1000).toFixed(2))} s`;

/** Milliseconds on a monotonic clock. It avoids `performance.now()`, whose first use costs a millisecond. */
export const monotonicMs = (): number => process.uptime() * 1000;
