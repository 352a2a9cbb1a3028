# An empty AUDIT_LOG keeps these lines in the scratch state.
defaults:
  event: before-tool-call
  hooks: [audit-log, audit-log-result]
cases:
  - name: logs a call, and has no say in it
    payload: { tool_name: Bash, tool_input: { command: ls } }
    env: { AUDIT_LOG: "" }
    expect: { decision: none, hooks: [{ id: audit-log, exit_code: 0 }] }
  - name: logs that it ended
    event: after-tool-call
    payload: { tool_name: Bash, tool_input: { command: ls }, tool_response: notes.txt }
    env: { AUDIT_LOG: "" }
    expect: { overrides: {}, hooks: [{ id: audit-log-result, exit_code: 0 }] }
  - name: a log that cannot be written holds no tool back
    payload: { tool_name: Bash, tool_input: { command: ls } }
    env: { AUDIT_LOG: /dev/null/audit.jsonl }
    expect: { decision: none, hooks: [{ id: audit-log, status: failed }] }
