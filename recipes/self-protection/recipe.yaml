summary: Refuse tool calls that would switch the guards off
note: The agent can no longer approve or disable hooks, or edit hookrun's global config and its own hook settings.
scripts: []
hooks:
  before-tool-call:
    - id: self-protection
      guard: self-protection
