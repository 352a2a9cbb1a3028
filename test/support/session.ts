/** The fields that put a payload into the one session of a test. */
export const inSession = { session_id: "s" };

export const prompt = (box, more = {}) => box.fire("user-prompt-submit", { ...inSession, prompt: "go", ...more });

/** How often a hook that does `echo >>runs` has run. */
export const runs = (box) => box.read("runs").length;
