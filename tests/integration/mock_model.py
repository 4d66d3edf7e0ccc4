"""A model on loopback that speaks the streaming APIs of Anthropic, OpenAI and Google.

As a script, it serves while a command runs, and then prints the requests that it got:

    mock_model.py PORT REPLIES_JSON COMMAND...

A reply is a text, [tool, arguments] to call one of our MCP tools, or ["shell", command line].
In Anthropic's API, ["tool", name, arguments] calls any tool by its full name, and
["until", text, reply] gives its reply again and again, until a request holds the text.
"""

import json
import subprocess
import sys
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input_tokens": 10, "output_tokens": 10}


def anthropic_message(content):
    identity = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "model": "mock"}
    return identity | {"role": "assistant", "content": content, "usage": USAGE}


def anthropic_events(reply):
    if isinstance(reply, str):
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": reply}
    else:
        name, stop = f"mcp__claude-mem__{reply[0]}", "tool_use"
        arguments = reply[1]
        if reply[0].startswith("mcp__"):  # a full name, such as the plugin's
            name = reply[0]
        if reply[0] == "shell":
            name, arguments = "Bash", {"command": reply[1]}
        if reply[0] == "tool":
            _, name, arguments = reply
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    return [
        {"type": "message_start", "message": anthropic_message([])},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": USAGE},
        {"type": "message_stop"},
    ]


def openai_events(reply):
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif reply[0] == "shell":
        item = {"type": "function_call", "call_id": uuid.uuid4().hex, "name": "exec_command"}
        item["arguments"] = json.dumps({"cmd": reply[1]})
    else:
        item = {"type": "function_call", "call_id": uuid.uuid4().hex, "name": reply[0]}
        item |= {"namespace": "mcp__claude_mem", "arguments": json.dumps(reply[1])}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": uuid.uuid4().hex}},
    ]


def google_events(reply):
    if isinstance(reply, str):
        part = {"text": reply}
    elif reply[0] == "shell":
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": reply[1]}}}
    else:
        part = {"functionCall": {"name": f"mcp_claude-mem_{reply[0]}", "args": reply[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 10}}]


STREAMS = {
    "/v1/messages": anthropic_events,
    "/v1/responses": openai_events,
    "streamGenerateContent": google_events,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        endpoint = self.path.partition("?")[0].rpartition(":")[2]
        if endpoint not in STREAMS or not self.server.replies:
            return self.send_error(400)
        reply = self.server.replies.pop(0)
        if reply[:1] == ["until"] and reply[1] not in json.dumps(body):
            self.server.replies.insert(0, reply)
            reply = reply[2]
        elif reply[:1] == ["until"]:
            reply = self.server.replies.pop(0)
        self.server.requests.append(body)
        if endpoint == "/v1/messages" and not body.get("stream"):
            message = anthropic_message([{"type": "text", "text": reply}])
            return self.answer("application/json", json.dumps(message))
        stream = "".join(
            (f"event: {event['type']}\n" if "type" in event else "")
            + f"data: {json.dumps(event)}\n\n"
            for event in STREAMS[endpoint](reply)
        )
        self.answer("text/event-stream", stream)

    def answer(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(replies, port=0):
    """Once the replies are used up, requests fail."""
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        server.replies, server.requests = list(replies), []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


if __name__ == "__main__":
    with serving(json.loads(sys.argv[2]), int(sys.argv[1])) as model:
        done = subprocess.run(sys.argv[3:], stdout=sys.stderr, timeout=300)
    print(json.dumps(model.requests))
    sys.exit(done.returncode)
