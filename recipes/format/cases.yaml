defaults:
  event: after-tool-call
  hooks: [format]
cases:
  - name: leaves a file outside the project alone
    payload: { tool_name: Edit, tool_input: { file_path: /bin/sh } }
    expect: { summary: "Not formatted: it is outside the project" }
  - name: passes over a file that the edit removed
    payload: { tool_name: Edit, tool_input: { file_path: "{{project}}/removed-by-the-edit.js" } }
    expect: { summary: "Not formatted: there is no such file" }
  - name: does not run after a read
    payload: { tool_name: Read, tool_input: { file_path: "{{project}}/index.js" } }
    expect: { hooks: [{ status: skipped }] }
