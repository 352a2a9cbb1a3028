summary: Keep a private log of every tool call, with its command or path
note: The log is in ~/.local/state/hookrun-audit, a file a month. A command may hold a secret, and nothing is pruned.
scripts: [audit-log.mjs]
hooks:
  before-tool-call:
    - id: audit-log
      command: node "{{scripts}}/audit-log.mjs"
      execution: non-blocking
      output: ignore
  after-tool-call:
    - id: audit-log-result
      command: node "{{scripts}}/audit-log.mjs"
      execution: non-blocking
      output: ignore
  tool-error:
    - id: audit-log-error
      command: node "{{scripts}}/audit-log.mjs"
      execution: non-blocking
      output: ignore
