# TMUX is replaced, so that these cases leave your own status line alone.
defaults:
  hooks: [tmux-status]
cases:
  - name: does nothing outside tmux
    event: subagent-start
    payload: { id: sub-1, name: reviewer }
    env: { TMUX: "" }
    expect: { hooks: [{ status: ok, exit_code: 0 }] }
  - name: a tmux that has gone holds no subagent back
    event: subagent-stop
    payload: { id: sub-1, name: reviewer }
    env: { TMUX: "/dev/null/socket,0,0", TMUX_PANE: "%0" }
    expect: { decision: none, warnings: [], hooks: [{ status: failed }] }
