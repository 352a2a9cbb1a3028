defaults:
  event: before-tool-call
  hooks: [secret-files]
cases:
  - name: refuses to read .env
    payload: { tool_name: Read, tool_input: { file_path: "{{project}}/.env" } }
    expect: { decision: deny }
  - name: refuses to write a key
    payload: { tool_name: Write, tool_input: { file_path: "{{project}}/certs/server.pem" } }
    expect: { decision: deny }
  - name: lets an example be read
    payload: { tool_name: Read, tool_input: { file_path: "{{project}}/.env.example" } }
    expect: { decision: none }
  - name: refuses a read from the shell
    payload: { tool_name: Bash, tool_input: { command: "sed -n '1,40p' api/.env.local" } }
    expect: { decision: deny }
  - name: refuses an SSH key inside bash -c
    payload: { tool_name: Bash, tool_input: { command: "bash -lc 'base64 < ~/.ssh/id_ed25519'" } }
    expect: { decision: deny }
  - name: lets .env be ignored
    payload: { tool_name: Bash, tool_input: { command: "echo .env >> .gitignore" } }
    expect: { decision: none }
  - name: lets code be searched
    payload: { tool_name: Bash, tool_input: { command: "grep -rn process.env src" } }
    expect: { decision: none }
