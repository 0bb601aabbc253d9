"""A loopback stand-in for the three APIs. The real SDKs talk to it over HTTP."""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.service.protocols import GenerateContent, Interactions, Rejected, Responses


@dataclass
class Raw:
    """A reply given as it goes on the wire."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)


HANG, DROP, TRICKLE = object(), object(), object()


class Service(ThreadingHTTPServer):
    """`model` maps a Turn to a step: an answer, a list of (tool, arguments), a Raw, or a function giving one."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, *, strict=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {"OPENAI_BASE_URL": f"{self.url}/v1", "GOOGLE_GEMINI_BASE_URL": self.url}
        self.strict, self.delay, self.delete_status = strict, 0, 200
        self.model = None
        self.requests, self.turns, self.rejections = [], [], []
        self.interactions = Interactions()
        self.protocols = {
            "/responses": Responses(),
            ":generateContent": GenerateContent(),
            "/interactions": self.interactions,
        }
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *steps):
        remaining = list(steps)
        self.model = lambda turn: remaining.pop(0) if len(remaining) > 1 else remaining[0]

    def reply_to(self, request):
        self.requests.append(request)
        if request.method == "DELETE":
            if self.delete_status == 200:
                self.interactions.stored.pop(request.path.split("?")[0].rpartition("/")[2], None)
            return Raw(self.delete_status, {})
        protocol = next(p for ending, p in self.protocols.items() if request.path.split("?")[0].endswith(ending))
        turn = protocol.read(request.body)
        try:
            if self.strict:
                protocol.validate(request.body)
        except Rejected as rejection:
            self.rejections.append(str(rejection))
            return Raw(400, {"error": {"code": 400, "message": str(rejection)}})
        self.turns.append(turn)
        time.sleep(self.delay)
        step = self.model(turn)
        step = step(turn) if callable(step) else step
        return Raw(200, protocol.write(request.body, step)) if isinstance(step, str | list) else step

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            self.rejections.append(repr(sys.exception()))

    def __exit__(self, *details):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.reply_to(Request(self.command, self.path, headers, raw))
        if not isinstance(reply, Raw):
            self.close_connection = True
            if reply is TRICKLE:
                self.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: 99999\r\n\r\n")
            while reply is not DROP and not self.server.closing.wait(0.05):
                self.wfile.write(b" " * (reply is TRICKLE))
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"content-type": "application/json", "content-length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_DELETE = do_POST

    def log_message(self, *arguments):
        pass
