#!/usr/bin/env python3
"""An agent loop with hooks around each model call and tool call. It needs only the standard library.

    python3 agent.py 'echo hello; date; rm -r src'

Replace `call_model` with a real model. The rest is the template for any framework.
"""

import itertools
import json
import os
import subprocess
import sys
import time
import uuid

SESSION = str(uuid.uuid4())
MAX_STEPS = 20


class Hooks:
    """One `hookrun serve --stdio` for the whole run. It exits when its stdin closes, so it ends with the agent."""

    def __init__(self):
        self.server = None
        self.ids = itertools.count(1)

    def ask(self, event, payload):
        """Returns the response. With one request at a time, the next line is the reply; threads would match by `id`."""
        if self.server is None or self.server.poll() is not None:
            self.server = subprocess.Popen(["hookrun", "serve", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        request = {"id": next(self.ids), "event": event, "payload": payload, "cwd": os.getcwd()}
        try:
            self.server.stdin.write(json.dumps(request).encode() + b"\n")
            self.server.stdin.flush()
            reply = json.loads(self.server.stdout.readline())
        except (OSError, ValueError):
            reply = {"error": {"message": "Its server has ended."}}
        # No hook has judged a request that gets an error, so the agent must not go on as if they had agreed.
        error = reply.get("error") or reply["response"].get("error")
        if error and reply.get("response", {}).get("decision") != "deny":
            sys.exit(f"hookrun could not run the hooks of {event}: {error['message']}")
        return reply["response"]


HOOKS = Hooks()


def fire(event, **payload):
    """Runs the hooks of an event, and shows what they have to tell the user."""
    response = HOOKS.ask(event, {"session_id": SESSION, "host": "python-agent", **payload})
    for text in response["messages"] + [warning["message"] for warning in response["warnings"]]:
        print(f"hookrun: {text}", file=sys.stderr)
    if response["halt"]:
        sys.exit(f"Halted: {response['reason']}")
    return response


def context_of(response):
    return [entry["text"] for entry in response["context"]]


def call_model(prompt, system_prompt, model, tools, history):
    """A stand-in: it runs each ;-separated part of the prompt as a command, then reports."""
    commands = [part.strip() for part in prompt.split(";")]
    if "Bash" in tools and len(history) < len(commands):
        return {"tool_name": "Bash", "tool_input": {"command": commands[len(history)]}}
    return {"text": " | ".join(history)}


def think(prompt, history, step):
    request = {"prompt": prompt, "system_prompt": "You are a careful assistant.", "model": "large", "tools": ["Bash"]}
    before = fire("before_llm_call", **request, step=step)
    if not approved(before):
        sys.exit(f"The model call was refused: {before['reason']}")
    request.update(before["overrides"])
    additions = [request.pop("system_prompt_append", None), *context_of(before)]
    request["system_prompt"] = "\n\n".join(filter(None, [request["system_prompt"], *additions]))

    started = time.monotonic()
    output = call_model(**request, history=history)
    elapsed_ms = round((time.monotonic() - started) * 1000)
    fire("after_llm_call", **request, output=output, step=step, status="done", elapsed_ms=elapsed_ms)
    return output


def act(tool_name, tool_input):
    """Runs one tool call, and returns what the model is told of it."""
    before = fire("before_tool_call", tool_name=tool_name, tool_input=tool_input)
    if not approved(before):
        return f"Refused: {before['reason']}"
    tool_input = before["overrides"].get("tool_input", tool_input)

    done = subprocess.run(tool_input["command"], shell=True, capture_output=True, text=True, errors="replace")
    result = {"stdout": done.stdout, "stderr": done.stderr}
    call = {"tool_name": tool_name, "tool_input": tool_input, "tool_response": result}
    if done.returncode == 0:
        after = fire("after_tool_call", **call)
    else:
        after = fire("tool_error", **call, error=f"Exit code {done.returncode}")
    result = after["overrides"].get("tool_response", result)
    text = (result.get("stdout", "") + result.get("stderr", "")) if isinstance(result, dict) else str(result)
    objection = after["reason"] if after["decision"] == "deny" else None
    return " ".join(filter(None, [text.strip(), objection, *context_of(before), *context_of(after)]))


def approved(response):
    """`none` is no objection. An `ask` goes to the user, and with nobody to ask it is a refusal."""
    if response["decision"] == "ask":
        return sys.stdin.isatty() and input(f"{response['reason']} [y/N] ").strip().lower() == "y"
    return response["decision"] != "deny"


def main(prompt):
    history = []
    for step in range(1, MAX_STEPS + 1):
        output = think(prompt, history, step)
        if "text" in output:
            return print(output["text"])
        history.append(act(**output))
    sys.exit(f"No answer after {MAX_STEPS} steps.")


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]) or "echo hello")
