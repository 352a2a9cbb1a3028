import type { ChalkInstance } from "chalk";

/** What a view is drawn for. A view that takes this needs no process global. */
export interface Screen {
  /** In columns. Infinity if nothing should be wrapped. */
  width: number;
  style: ChalkInstance;
}
