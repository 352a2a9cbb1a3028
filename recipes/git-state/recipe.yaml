summary: Tell the model the branch, the changed files and the latest commits at the start
note: Outside a repository it adds nothing.
scripts: [git-state.sh]
hooks:
  session-start:
    - id: git-state
      command: sh "{{scripts}}/git-state.sh"
      execution: parallel
