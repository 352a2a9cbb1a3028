summary: Show a desktop notification when the agent waits for you
note: It uses osascript on macOS and notify-send on Linux, else tmux. NOTIFY_COMMAND replaces them.
scripts: [notify.mjs]
hooks:
  notification:
    - id: notify
      command: node "{{scripts}}/notify.mjs"
      execution: non-blocking
  permission-request:
    - id: notify-permission
      description: Codex has no notification event.
      hosts: codex
      command: node "{{scripts}}/notify.mjs"
      execution: non-blocking
  stop:
    - id: notify-stop
      command: node "{{scripts}}/notify.mjs"
      execution: non-blocking
