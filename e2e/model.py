"""A mock model on loopback. It makes the tool calls of a script, one a turn, and then says "done"."""

import json
import threading
import time
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    tool: str  # for Codex, NAMESPACE/NAME if it has a namespace
    arguments: dict | str  # text, for Codex's apply_patch


class Conversation:
    def __init__(self, steps):
        self.steps = list(steps)  # calls, or text that ends a turn
        self.requests = []
        self.moments = []  # at which they came

    def next_step(self, request):
        self.requests.append(request)
        self.moments.append(time.perf_counter())
        return self.steps.pop(0) if self.steps else "done"

    def heard(self, turn=-1):
        """All the text in one request. Request 0 comes before the first step, and request N after the Nth."""
        return "\n".join(_strings(self.requests[turn]))


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Model(Conversation):
    """The main conversation. `subagents` has a script for each task that a sub-agent is given."""

    def __init__(self, steps, subagents=None):
        super().__init__(steps)
        self.subagents = {task: Conversation(script) for task, script in (subagents or {}).items()}

    def step_for(self, request):
        if not request.get("tools") and "input" not in request:  # a title or a summary
            return "done"
        opening = "\n".join(_strings((request.get("messages") or request.get("contents", []))[:1]))
        return next((each for task, each in self.subagents.items() if task in opening), self).next_step(request)

    @contextmanager
    def serving(self):
        """Yields its URL."""
        with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
            server.model = self
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocol = next((events for ending, events in _PROTOCOLS.items() if path.endswith(ending)), None)
        if protocol is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(self.server.model.step_for(request), request, uuid.uuid4().hex):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass


def _anthropic(step, request, unique):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{unique}", "name": step.tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{unique}", "type": "message", "role": "assistant", "model": request["model"]}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(step, request, unique):
    if not isinstance(step, Call):
        item = {
            "type": "message",
            "role": "assistant",
            "id": unique,
            "content": [{"type": "output_text", "text": step}],
        }
    elif isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", "call_id": unique, "name": step.tool, "input": step.arguments}
    else:
        namespace, _, name = step.tool.rpartition("/")
        item = {"type": "function_call", "call_id": unique, "name": name, "arguments": json.dumps(step.arguments)}
        item |= {"namespace": namespace} if namespace else {}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": unique}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {
            "type": "response.completed",
            "response": {"id": unique, "usage": usage, "status": "completed", "output": [item]},
        },
    ]


def _google(step, request, unique):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}]


_PROTOCOLS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}
