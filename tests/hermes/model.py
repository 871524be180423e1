"""A scripted language model, served on loopback in OpenAI's format."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def call(tool, /, **args):
    return {"name": tool, "arguments": json.dumps(args)}


def shell(command, **args):
    return call("terminal", command=command, **args)


class Turn:
    """What the model does for one prompt, and what it saw.

    A step is a call, a list of calls made in parallel, or a function that is run then and returns either.
    """

    def __init__(self, steps):
        self.steps = list(steps)
        self.message = None
        self.results = []
        self.done = threading.Event()


class ScriptedModel(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.plain_answer = "Done."
        self.asides = []  # the requests that `ctx.llm` made
        self.aside_answer = None
        self._turns = {}
        self._ids = itertools.count(1)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def on(self, prompt, *steps):
        self._turns[prompt] = Turn(steps)
        return self._turns[prompt]

    def close(self):
        self.shutdown()
        self.server_close()

    def answer(self, messages):
        start = max(index for index, message in enumerate(messages) if message["role"] == "user")
        text = str(messages[start]["content"])
        turn = next((turn for prompt, turn in self._turns.items() if prompt in text), None)
        if turn is None or turn.done.is_set():
            return {"role": "assistant", "content": self.plain_answer}
        turn.message = text
        turn.results = [message["content"] for message in messages[start:] if message["role"] == "tool"]
        if not turn.steps:
            turn.done.set()
            return {"role": "assistant", "content": self.plain_answer}
        step = turn.steps.pop(0)
        step = step() if callable(step) else step
        calls = [
            {"index": index, "id": f"call_{next(self._ids)}", "type": "function", "function": function}
            for index, function in enumerate(step if isinstance(step, list) else [step])
        ]
        return {"role": "assistant", "content": None, "tool_calls": calls}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in request:
            self.send_error(404)
            return
        if "tools" not in request and self.server.aside_answer:
            self.server.asides.append(json.dumps(request["messages"]))
            message = {"role": "assistant", "content": json.dumps(self.server.aside_answer)}
        else:
            message = self.server.answer(request["messages"])
        streaming = request.get("stream")
        choice = {
            "index": 0,
            "delta" if streaming else "message": message,
            "finish_reason": "tool_calls" if "tool_calls" in message else "stop",
        }
        body = json.dumps({"id": "scripted", "created": 0, "model": "scripted", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streaming else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if streaming else body).encode())

    def log_message(self, *_):
        pass
