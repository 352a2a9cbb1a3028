# NOTIFY_COMMAND stands in for the desktop, and fails unless it gets the right text.
defaults:
  hooks: [notify, notify-stop]
cases:
  - name: passes on what the agent waits for
    event: notification
    payload: { notification_type: permission_prompt, message: May I run this? }
    env: { NOTIFY_COMMAND: 'test "$2" = "May I run this?"' }
    expect: { hooks: [{ id: notify, exit_code: 0 }] }
  - name: says when the agent has finished
    event: stop
    env: { NOTIFY_COMMAND: 'test "$2" = "Finished, and waiting for you"' }
    expect: { decision: none, hooks: [{ id: notify-stop, exit_code: 0 }] }
  - name: keeps quiet about a sign-in
    event: notification
    payload: { notification_type: auth_success }
    env: { NOTIFY_COMMAND: exit 1 }
    expect: { hooks: [{ id: notify, exit_code: 0 }] }
