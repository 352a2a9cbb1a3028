# A workspace's own hooks, which run once it is trusted.
hooks:
  user-prompt-submit:
    - { id: notes, command: cat NOTES.md, execution: parallel }
    - { id: audit, command: sleep 1; echo "$HOOKRUN_EVENT" >audit.log, execution: non-blocking }
