// The hooks, and the calls that are drawn for them.
/** @import { HookConfig } from "../../../src/generated/config.js" */

/**
 * @typedef {object} Planned
 * @property {string} tool
 * @property {string} command
 * @property {string} session
 * @property {RegExp} [denial] The call must be denied, with such a reason.
 * @property {string} [warning] The user must be told of this hook.
 */

const SESSIONS = 50;
const SHARE = { faulty: 0.02, command: 0.03, denied: 0.25 };

/** @type {Record<string, HookConfig>} */
const FAULTY = {
  Crash: { command: "ulimit -c 0; kill -SEGV $$", timeout: 60 },
  Flood: { command: "exec yes", timeout: 60 },
  Hang: { command: "sleep 600" },
  Fork: { command: "(sleep 600 & sleep 600) & sleep 600 & wait" },
  IgnoreSignals: { command: "trap '' TERM INT HUP; sleep 600 & sleep 600" },
};
const WITH_COMMANDS = ["Command", ...Object.keys(FAULTY)].join("|");

/**
 * A call that starts processes has a session of its own, which `counter` adds to the file `runs` each time it runs.
 * @type {HookConfig[]}
 */
export const HOOKS = [
  { id: "counter", matcher: WITH_COMMANDS, command: 'echo "$HOOKRUN_SESSION_ID" >> runs', timeout: 60 },
  ...Object.entries(FAULTY).map(([id, hook]) => ({ id, matcher: id, timeout: 0.3, ...hook })),
  // This guard is not critical, so that only its own answer can deny.
  { id: "keeper", matcher: WITH_COMMANDS, command: "if grep -oE 'forbidden-[0-9]+' >&2; then exit 2; fi", timeout: 60 },
  { id: "fixed", matcher: "Fixed", answer: { decision: "deny", reason: "A fixed denial." } },
  { guard: "destructive-commands", matcher: "Bash" },
];

/**
 * @param {number} index
 * @param {() => number} random
 * @returns {Planned}
 */
export function planCall(index, random) {
  const [kind, isDenied] = [random(), random() < SHARE.denied];
  if (kind < SHARE.faulty + SHARE.command) {
    const faults = Object.keys(FAULTY);
    const warning = kind < SHARE.faulty ? faults[Math.floor(random() * faults.length)] : undefined;
    const command = isDenied ? `forbidden-${index}` : "ls";
    const denial = isDenied ? new RegExp(`^${command}$`, "m") : undefined;
    return { tool: warning ?? "Command", command, session: `call-${index}`, denial, warning };
  }
  const session = `session-${index % SESSIONS}`;
  if (!isDenied) return { tool: kind < 0.5 ? "Unmatched" : "Bash", command: `ls -l folder-${index}`, session };
  if (kind < 0.5) return { tool: "Fixed", command: "ls", session, denial: /^A fixed denial\.$/ };
  return { tool: "Bash", command: "git reset --hard", session, denial: /git reset would discard/ };
}
