mcpServers:
  knowledge:
    command: mcp-server-memory # npm install --global @modelcontextprotocol/server-memory
    env: { MEMORY_FILE_PATH: "${HOOKRUN_PROJECT_DIR}/knowledge.jsonl" }

hooks:
  # The house rules, once per session.
  session-start:
    id: conventions
    mcp: { server: knowledge, tool: open_nodes, arguments: { names: [conventions] } }
    retention: session
    timeout: 10

  # This server looks for its query as one piece of text, so only short prompts are worth the search.
  user-prompt-submit:
    id: lookup
    condition: size(prompt) <= 40
    mcp: { server: knowledge, tool: search_nodes, arguments: { query: "{{prompt}}" } }
    cacheTtl: 5m
    fallback: last-good
    timeout: 10
