hooks:
  before_llm_call:
    - id: house-style
      answer: { system_prompt_append: Answer in one line. }
    - id: small-model-first
      condition: step == 1
      answer: { model: small }

  after_llm_call:
    - id: transcript
      command: cat >> calls.jsonl

  before_tool_call:
    - id: no-deleting
      if: Bash(rm *)
      answer: { decision: deny, reason: Deleting files is not allowed. }
    - id: utc
      condition: tool_input.command == "date"
      answer: { tool_input: { command: date -u +%Z } }

  after_tool_call:
    - id: hide-keys
      condition: tool_response.stdout.contains("sk-")
      answer: { tool_response: { stdout: "[withheld: it held a key]", stderr: "" } }

  tool_error:
    - id: hint
      answer: { context: "The command failed. Read its error before you try again." }
