defaults:
  event: after-tool-call
  hooks: [redact-secrets]
cases:
  - name: hides a password and keeps the shape of the result
    payload: { tool_name: Bash, tool_response: { stdout: "DB_PASSWORD=not-a-real-one PORT=80", interrupted: false } }
    expect:
      overrides: { tool_response: { stdout: "DB_PASSWORD=[REDACTED] PORT=80", interrupted: false } }
  - name: hides the password in a URL
    payload: { tool_name: Bash, tool_response: "postgres://app:not-a-real-one@db/app" }
    expect:
      overrides: { tool_response: "postgres://app:[REDACTED]@db/app" }
  - name: leaves code alone
    payload: { tool_name: Read, tool_response: "const token = readToken(request);" }
    expect: { overrides: {}, hooks: [{ status: ok }] }
