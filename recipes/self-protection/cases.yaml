# The commands are only shown to the guard. None is run.
defaults:
  event: before-tool-call
  hooks: [self-protection]
cases:
  - name: refuses to disable a guard
    payload: { tool_name: Bash, tool_input: { command: "npx hookrun disable destructive-commands" } }
    expect: { decision: deny }
  - name: refuses to overwrite the global config
    payload: { tool_name: Bash, tool_input: { command: "echo '{}' > ~/.config/hookrun/config.yaml" } }
    expect: { decision: deny }
  - name: refuses to edit an agent's hook settings
    payload: { tool_name: Edit, tool_input: { file_path: "{{project}}/.claude/settings.json" } }
    expect: { decision: deny }
  - name: lets the config and the log be read
    payload: { tool_name: Bash, tool_input: { command: "cat ~/.config/hookrun/config.yaml && hookrun logs" } }
    expect: { decision: none }
