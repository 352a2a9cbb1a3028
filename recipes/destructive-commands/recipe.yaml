summary: Refuse commands that destroy files, git history, disks, clusters, cloud resources or databases
note: A guard is no sandbox. It stops slips, and `hookrun explain 'COMMAND'` shows what it sees.
scripts: []
hooks:
  before-tool-call:
    - id: destructive-commands
      guard: destructive-commands
