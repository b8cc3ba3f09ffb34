"""An HTTP server in memory. Clients do all but the connecting."""

import http
import io
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from gen_tests.support.sockets import os_error


class Reply:
    def __init__(
        self,
        status: int = 200,
        json: Any = None,
        text: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        if http.HTTPStatus(status) < http.HTTPStatus.OK:
            raise ValueError("that status ends no exchange")
        self.status = status
        self.body, kind = _encoded(json, text)
        if status in (http.HTTPStatus.NO_CONTENT, http.HTTPStatus.NOT_MODIFIED):
            self.body = b""
        self.headers = {"Content-Type": kind, "Content-Length": str(len(self.body))}
        self.headers |= headers or {}
        if not "".join(self.headers.values()).isprintable():
            raise ValueError("a header is one line of text")

    def __bytes__(self) -> bytes:
        lines = [f"HTTP/1.1 {self.status} {http.HTTPStatus(self.status).phrase}"]
        lines += [f"{name}: {value}" for name, value in self.headers.items()]
        head = "\r\n".join([*lines, "Connection: close", "", ""])
        return head.encode("latin-1") + self.body


def _encoded(data: Any, text: str) -> tuple[bytes, str]:
    if data is None:
        return text.encode(), "text/plain; charset=utf-8"
    return json.dumps(data).encode(), "application/json"


def _decoded(body: bytes, kind: str) -> Any:
    try:
        return json.loads(body) if "json" in kind else body.decode()
    except ValueError:
        return body


def _unchunked(chunks: bytes) -> Iterator[bytes]:
    stream = io.BytesIO(chunks)
    while size := int(stream.readline().strip() or b"0", 16):
        yield stream.read(size + 2)[:size]


class HttpServer:
    """Gives each request the next reply, and repeats the last.

    In place of a `Reply`, `ConnectionRefusedError` refuses and `TimeoutError` stays
    silent. `requests` has the method, the URL and any body of each request, and
    `headers` those of the last one.
    """

    def __init__(self, replies: tuple[Any, ...]) -> None:
        self.requests: list[tuple[Any, ...]] = []
        self.headers: dict[str, str] = {}
        self.connections = 0
        self._replies = replies or (Reply(),)

    @property
    def _reply(self) -> Any:
        return self._replies[min(self.connections, len(self._replies)) - 1]

    def accept(self, refusal: Exception | None = None) -> None:
        self.connections += 1
        if self._reply is ConnectionRefusedError:
            raise refusal or os_error(ConnectionRefusedError)

    def answer(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        timeout: Exception | None = None,
    ) -> Any:
        self.headers = {name.lower(): value for name, value in headers.items()}
        content = [_decoded(body, self.headers.get("content-type", ""))] if body else []
        self.requests.append((method, url, *content))
        if self._reply is TimeoutError:
            raise timeout or TimeoutError("timed out")
        return self._reply

    def _answer_bytes(self, sent: bytes, is_secure: bool) -> bytes:
        """No bytes while the request is not whole."""
        head, gap, body = sent.partition(b"\r\n\r\n")
        start, *lines = head.decode("latin-1").split("\r\n")
        fields = (line.partition(": ") for line in lines)
        headers = {name.lower(): value for name, _, value in fields}
        if headers.get("transfer-encoding") == "chunked":
            if not body.endswith(b"0\r\n\r\n"):
                return b""
            body = b"".join(_unchunked(body))
        if not gap or len(body) < int(headers.get("content-length", 0)):
            return b""
        method, url, _ = start.split(" ")
        if "://" not in url[: len("https://")]:  # only a proxy is sent all of it
            url = f"http{'s' * is_secure}://{headers.get('host', '')}{url}"
        return bytes(self.answer(method, url, headers, body))

    async def connect(self, protocol: Any, is_secure: bool, refusal: Exception) -> Any:
        """Join an `asyncio.Protocol` to this server."""
        import asyncio

        self.accept(refusal)
        wire = _Wire(lambda sent: self._answer_bytes(sent, is_secure))

        class Transport(asyncio.Transport):
            def write(self, data: Any) -> None:
                wire.sendall(data)
                try:
                    answer = wire.makefile().read()
                except TimeoutError:
                    return
                if answer:
                    asyncio.get_running_loop().call_soon(protocol.data_received, answer)

            def is_closing(self) -> bool:
                return wire.is_closed

            def close(self) -> None:
                if not wire.is_closed:
                    asyncio.get_running_loop().call_soon(protocol.connection_lost, None)
                wire.close()

            abort = close

        protocol.connection_made(Transport())
        return protocol


class _Silence(io.RawIOBase):
    """It times out when read. Any sooner would leave a response half made."""

    def readinto(self, buffer: Any) -> int:
        raise TimeoutError("timed out")


class _Wire:
    """As much of a socket as an HTTP client uses."""

    def __init__(self, answer: Callable[[bytes], bytes]) -> None:
        self._answer, self._sent, self.is_closed = answer, b"", False
        self.settimeout = self.setsockopt = self.shutdown = lambda *args: None

    def sendall(self, data: Any) -> None:
        self._sent += memoryview(data)

    def makefile(self, *args: Any) -> io.BytesIO | _Silence:
        try:
            return io.BytesIO(self._answer(self._sent))
        except TimeoutError:
            return _Silence()

    def close(self) -> None:
        self.is_closed = True


def connection_classes() -> list[Any]:
    """`HTTPConnection`, and the subclasses by which libraries connect their own way."""
    from http.client import HTTPConnection

    kinds = [HTTPConnection]
    for kind in kinds:
        kinds.extend(kind.__subclasses__())
    return [kind for kind in dict.fromkeys(kinds) if "connect" in vars(kind)]


def fake_http(monkeypatch: Any, *replies: Any) -> HttpServer:
    """Serve `http.client`, and so `urllib` and every library that is built on it."""
    server = HttpServer(replies)

    def connect(connection: Any) -> None:
        server.accept()
        is_secure = connection.default_port == 443
        connection.sock = _Wire(lambda sent: server._answer_bytes(sent, is_secure))
        connection.is_verified = True  # or its library warns about the certificate

    for kind in connection_classes():
        monkeypatch.setattr(kind, "connect", connect)
    return server
