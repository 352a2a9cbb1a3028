plugins:
  entries:
    memory: # plugins/memory.mjs, beside this file
      config: { limit: 3 }
      hooks:
        before_turn: { timeoutMs: 2000, fallback: skip }
