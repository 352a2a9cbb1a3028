summary: Format each file after an edit, with the project's own formatter
note: It uses Biome, Prettier, Ruff, Black, gofmt, rustfmt or clang-format, if the project has one.
scripts: [format.sh]
hooks:
  after-tool-call:
    - id: format
      matcher: Write|Edit|MultiEdit
      command: sh "{{scripts}}/format.sh"
      timeout: 20
