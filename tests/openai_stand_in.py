"""A scripted model server on a real loopback socket.

    with OpenAIStandIn(lambda body: {"actions": []}) as server:
        ...  # set ai.base_url to server.url
    assert server.requests[0].body["model"] == "small"

The script gets the request's JSON. It returns the model's text, a dict or list to be that text as JSON, an HTTP status,
or a `Raw` response. With `models`, the server lists those names and refuses any other, as a provider does.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    body: object  # text, JSON, or an iterator of bytes that are sent as they come
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    path: str
    headers: dict  # names in lower case
    body: dict


def completion(text, finish_reason="stop", tokens=None, **message):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text, **message}}
    usage = {"usage": {"total_tokens": tokens}} if tokens else {}
    return Raw({"id": "stand-in", "object": "chat.completion", "choices": [choice], **usage})


def error(status, message="scripted failure", headers=None, **details):
    return Raw({"error": {"message": message, **details}}, status, headers or {})


class OpenAIStandIn(ThreadingHTTPServer):
    def __init__(self, script, models=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests = script, []
        self.models, self.listings = models, []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.listings.append(Received(self.path, {k.lower(): v for k, v in self.headers.items()}, {}))
        if self.server.models is None:
            self._send(error(404, "no such path"))
        else:
            self._send(
                Raw({"object": "list", "data": [{"id": name, "object": "model"} for name in self.server.models]})
            )

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        if self.server.models is None or body["model"] in self.server.models:
            answer = self.server.script(body)
        else:
            answer = error(404, f"The model `{body['model']}` does not exist.", code="model_not_found")
        if isinstance(answer, int):
            answer = error(answer)
        elif not isinstance(answer, Raw):
            answer = completion(_as_text(answer))
        with suppress(ConnectionError):  # the client may have given up
            self._send(answer)

    def _send(self, answer):
        self.send_response(answer.status)
        for name, value in ({"content-type": "application/json"} | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in answer.body if isinstance(answer.body, Iterator) else [_as_text(answer.body).encode()]:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass


def _as_text(value):
    return value if isinstance(value, str) else json.dumps(value)
