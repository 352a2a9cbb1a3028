import { escapeText } from "../base/text.js";
import type { ErrorReport } from "./response.js";

/** What a call of `hookrun fire` prints, and its exit code. */
export interface Reply {
  stdout?: string;
  stderr?: string;
  exitCode: number;
}

/** How an error reads on stderr. */
export const errorLine = ({ message }: ErrorReport): string => `hookrun: ${escapeText(message)}\n`;
