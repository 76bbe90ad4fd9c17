"""A model server on loopback that stands in for any of the six backends.

It knows nothing of the agents: its usual reply is the smallest value of the request's schema.
"""

import contextlib
import json
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROMPT_TOKENS = 1000
COMPLETION_TOKENS = 10
SCHEMA_MARK = "of this schema: "

# What each says of itself.
PAGES = {
    "llama_server": {
        "/v1/models": {
            "data": [{"id": "a.gguf", "owned_by": "llamacpp", "meta": {"n_params": 7, "size": 9}}]
        },
        "/props": {"model_path": "/m/a.gguf", "default_generation_settings": {"n_ctx": 16384}},
    },
    "vllm": {
        "/v1/models": {
            "data": [{"id": "m", "owned_by": "vllm", "root": "/m/a", "max_model_len": 32768}]
        }
    },
    "ollama": {
        "/v1/models": {"data": [{"id": n, "owned_by": "library"} for n in ("x:1", "m:latest")]},
        "/api/tags": {"models": [{"name": "m:latest", "digest": "d1"}]},
        "/api/ps": {"models": [{"name": "m:latest", "context_length": 32768}]},
    },
}


@dataclass
class Response:
    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


HANG_UP = Response(0)


def completion(content, finish="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    counts = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    return Response(200, {"model": "m-1", "choices": [choice], "usage": counts | (usage or {})})


def error(status, message, headers=None, **fields):
    return Response(status, {"error": {"message": message, **fields}}, headers or {})


def smallest(schema):
    if "anyOf" in schema:
        return None
    if "enum" in schema:
        return next((w for w in ("accept", "malicious") if w in schema["enum"]), schema["enum"][0])
    if schema["type"] == "object":
        return {name: smallest(part) for name, part in schema["properties"].items()}
    return {"string": "So it is.", "integer": 0, "array": []}[schema["type"]]


def schema_of(request):
    if "json_schema" in request["response_format"]:
        return request["response_format"]["json_schema"]["schema"]
    return json.loads(request["messages"][0]["content"].rpartition(SCHEMA_MARK)[2])


def fitting(request):
    return json.dumps(smallest(schema_of(request)))


def is_summarizer(request):
    return "label" in schema_of(request)["properties"]


class Quiet(BaseHTTPRequestHandler):
    def send(self, response):
        if response is HANG_UP:
            return
        body = response.body
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        with contextlib.suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in ({"Content-Length": len(body)} | response.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

    def log_message(self, *_):
        pass


class Handler(Quiet):
    def do_GET(self):
        page = self.server.pages.get(self.path, Response(404))
        page = page() if callable(page) else page
        self.send(page if isinstance(page, Response) else Response(200, page))

    def do_POST(self):
        backend = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with backend.lock:
            backend.requests.append(request)
            backend.keys.add(self.headers["Authorization"])
            backend.in_flight += 1
            backend.most_in_flight = max(backend.most_in_flight, backend.in_flight)
            scripted = backend.first.pop(0) if backend.first else None
        response = scripted or backend.answer(request) or completion(fitting(request))
        with backend.lock:
            backend.in_flight -= 1
        self.send(response)


class Loopback(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Backend(Loopback):
    """Sends the responses in `first`, and then what `answer(request)` returns, if anything."""

    def __init__(self):
        super().__init__(Handler)
        self.url = f"{self.address}/v1"
        self.lock = threading.Lock()
        self.pages = {}
        self.first = []
        self.answer = lambda request: None
        self.requests = []
        self.keys = set()
        self.in_flight = self.most_in_flight = 0

    def serve(self, tripod, kind="generic"):
        """Makes it the backend of `tripod`. A hosted service is known by its host, so is named."""
        self.pages = json.loads(json.dumps(PAGES.get(kind, {})))
        tripod.env |= {"TRIPOD_MODEL_URL": self.url, "TRIPOD_MODEL": "m"}
        if kind in ("openai", "deepseek", "openrouter"):
            tripod.env["TRIPOD_MODEL_BACKEND"] = kind
        return self


if __name__ == "__main__":
    # For the benchmarks: prints its URL, and serves until its input ends.
    with Backend() as serving:
        print(serving.url, flush=True)
        sys.stdin.read()
