summary: Show the running subagents in tmux's status line
note: "They appear at the right of the line. To place them yourself, put #{@subagents} in status-left or status-right."
scripts: [tmux-status.mjs]
hooks:
  commands:
    - id: tmux-status
      command: node
      args: ["{{scripts}}/tmux-status.mjs"]
      events: [subagent-start, subagent-status, subagent-stop, session-end]
      timeout: 3
