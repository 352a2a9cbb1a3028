import { fields, number, type Shape } from "./shape.js";

/** A process's hold on something, which ends with the process. */
export interface Lease {
  pid: number;
  /** When it expires. This ends a lease whose process was killed and whose pid has been reused. */
  until: number;
}

export const LEASE: Shape<Lease> = fields({ pid: number, until: number });

const SLACK_MS = 5000;

/** This process's lease for work that ends within `timeoutMs`. */
export const leaseFor = (timeoutMs: number): Lease => ({ pid: process.pid, until: Date.now() + timeoutMs + SLACK_MS });

export function isHeld({ pid, until }: Lease): boolean {
  try {
    return until > Date.now() && process.kill(pid, 0);
  } catch {
    return false;
  }
}
