# Stands for ~/.config/hookrun/config.yaml: hooks for every project.
hooks:
  before-tool-call:
    - { matcher: Bash, command: '"$HOOKRUN_CONFIG_DIR/guard.sh"', critical: true }
  user-prompt-submit:
    - { id: style, answer: { context: Answer briefly. }, execution: parallel }
    # A memory service that is down.
    - { id: memory, command: sleep 60, timeoutMs: 300, execution: parallel }
