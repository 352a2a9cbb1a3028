/** What a tool call does. Paths are absolute, and a part that is not known yet stays as it was written. */
export interface Effects {
  commands: { program: string; args: string[]; cwd: string }[];
  reads: string[];
  writes: string[];
  deletes: string[];
  /** Whatever cannot be known before it runs. */
  unclear: string[];
}
