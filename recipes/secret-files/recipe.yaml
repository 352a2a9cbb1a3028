summary: Keep the agent's tools and shell away from .env files, keys and credentials
note: >-
  SECRET_FILES in the hook's env adds files. A guard is no sandbox: a program can still open a file that the command
  does not name.
scripts: []
hooks:
  before-tool-call:
    - id: secret-files
      guard: secret-files
