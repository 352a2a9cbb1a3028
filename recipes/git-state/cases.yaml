defaults:
  event: session-start
  hooks: [git-state]
cases:
  - name: runs at the start, and holds nothing back
    payload: { source: startup }
    expect: { decision: none, hooks: [{ status: ok, exit_code: 0 }] }
  - name: adds nothing outside a repository
    payload: { source: startup }
    env: { GIT_DIR: /nonexistent }
    expect: { context: [], warnings: [] }
