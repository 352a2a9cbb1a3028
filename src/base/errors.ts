export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or library error, such as ENOENT. */
export const codeOf = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;
