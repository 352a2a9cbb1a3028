summary: Replace keys, tokens and passwords in a tool's result before the model sees it
note: >-
  It knows the common forms of secrets, not all. Where an agent cannot replace a result, a result with a secret in it
  is objected to instead.
scripts: []
hooks:
  after-tool-call:
    - id: redact-secrets
      matcher: ^(?!(Write|Edit|MultiEdit|NotebookEdit)$)
      guard: redact-secrets
