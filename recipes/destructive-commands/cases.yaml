# The commands are only shown to the guard. None is run.
defaults:
  event: before-tool-call
  hooks: [destructive-commands]
cases:
  - name: refuses to delete the home folder
    payload: { tool_name: Bash, tool_input: { command: "rm -rf ~" } }
    expect: { decision: deny }
  - name: sees through sudo, bash -c and a chain
    payload: { tool_name: Bash, tool_input: { command: "make && sudo bash -c 'rm -f -r /etc'" } }
    expect: { decision: deny }
  - name: refuses to delete the project
    payload: { tool_name: Bash, tool_input: { command: "rm -rf ./*" } }
    expect: { decision: deny }
  - name: refuses to discard uncommitted work
    payload: { tool_name: Bash, tool_input: { command: "git -C . reset HEAD~1 --hard" } }
    expect: { decision: deny }
  - name: refuses a forced push
    payload: { tool_name: Bash, tool_input: { command: "git push origin main -f" } }
    expect: { decision: deny }
  - name: lets a build folder go
    payload: { tool_name: Bash, tool_input: { command: "rm -rf dist node_modules" } }
    expect: { decision: none }
  - name: lets a push with a lease go
    payload: { tool_name: Bash, tool_input: { command: "git push --force-with-lease origin topic" } }
    expect: { decision: none }
  - name: takes a commit message for text
    payload: { tool_name: Bash, tool_input: { command: "git commit -m 'Never run rm -rf / again'" } }
    expect: { decision: none }
