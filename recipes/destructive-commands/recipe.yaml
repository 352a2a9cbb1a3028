summary: Refuse shell commands that destroy files, git history, disks or databases
note: A pattern guard is no sandbox. It stops slips, and does not see inside scripts or other languages.
scripts: [../lib/payload.awk, ../lib/shell.awk, destructive-commands.awk]
hooks:
  before-tool-call:
    - id: destructive-commands
      matcher: Bash
      command: exec awk -f "{{scripts}}/payload.awk" -f "{{scripts}}/shell.awk" -f "{{scripts}}/destructive-commands.awk"
      shell: sh
      env: { LC_ALL: C }
      execution: parallel
      critical: true
