/** The result of one check. The level `error` means that a hook cannot run. */
export interface Finding {
  level: "ok" | "warning" | "error";
  /** `config`, `trust`, `hooks`, `machine`, `agents`, or an agent's name. */
  subject: string;
  message: string;
  /** Absent where all is well, or where the message itself ends in the fix. */
  fix?: string;
}

export const orAllClear = (findings: Finding[], subject: string, message: string): Finding[] =>
  findings.length > 0 ? findings : [{ level: "ok", subject, message }];
