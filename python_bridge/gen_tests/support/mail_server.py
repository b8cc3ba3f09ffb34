"""An SMTP server in memory. `smtplib` does all but the connecting."""

import socket
from typing import Any

from gen_tests.support.sockets import os_error

SMTP_ANSWERS = {
    "EHLO": "250-mail.example.com\n250-STARTTLS\n250-SMTPUTF8\n250 AUTH PLAIN",
    "STARTTLS": "220 Ready",
    "AUTH": "235 Authenticated",
    "DATA": "354 Go ahead",
    "QUIT": "221 Bye",
}
SMTP_REFUSALS = {
    "AUTH": "535 Bad credentials",
    "MAIL": "550 Sender refused",
    "RCPT": "550 No such user",
    "DATA": "554 Message refused",
}


class MailServer:
    """Records each message that it accepts. It is also the client's socket."""

    def __init__(self, refuses: str) -> None:
        self.messages: list[dict[str, Any]] = []
        self.addresses: list[tuple[str, int]] = []
        self._refuses, self._is_reading_message = refuses, False
        self._lines: list[str] = []
        self._sender, self._recipients = "", list[str]()

    def sendall(self, data: bytes) -> None:
        if self._is_reading_message:
            self._is_reading_message = False
            self._keep(data.replace(b"\r\n", b"\n").replace(b"\n..", b"\n.")[:-2])
            self._lines.append("250 Queued")
            return
        verb = data.decode().split()[0].upper()
        if verb == self._refuses:
            self._lines.append(SMTP_REFUSALS[verb])
            return
        address = data.decode().partition("<")[2].partition(">")[0]
        if verb == "MAIL":
            self._sender, self._recipients = address, []
        self._recipients += [address] * (verb == "RCPT")
        self._is_reading_message = verb == "DATA"
        self._lines += SMTP_ANSWERS.get(verb, "250 OK").split("\n")

    def _keep(self, data: bytes) -> None:
        from email import message_from_bytes
        from email.header import decode_header, make_header

        message = message_from_bytes(data)
        texts = [p for p in message.walk() if p.get_content_maintype() == "text"]
        body: Any = texts[0].get_payload(decode=True) if texts else b""
        subject = str(make_header(decode_header(message["Subject"] or "")))
        envelope = {"from": self._sender, "to": self._recipients}
        content = {"subject": subject, "body": body.decode(errors="replace")}
        self.messages.append(envelope | content)

    def makefile(self, mode: str) -> "MailServer":
        return self

    def readline(self, limit: int) -> bytes:
        return f"{self._lines.pop(0)}\r\n".encode() if self._lines else b""

    def close(self) -> None:
        pass


def fake_smtp(monkeypatch: Any, refuses: str = "", error: Any = None) -> MailServer:
    """`refuses` is a command: AUTH, MAIL, RCPT or DATA. `error` is for connecting."""
    import smtplib
    import ssl

    server, wrap = MailServer(refuses), ssl.SSLContext.wrap_socket

    def connect(client: Any, host: str, port: int, timeout: Any) -> MailServer:
        server.addresses.append((host, port))
        if error:
            raise os_error(error)
        server._lines = ["220 mail.example.com"]
        return server

    def start_tls(context: Any, sock: Any, *args: Any, **kwargs: Any) -> Any:
        return sock if sock is server else wrap(context, sock, *args, **kwargs)

    for kind in (smtplib.SMTP, smtplib.SMTP_SSL):
        monkeypatch.setattr(kind, "_get_socket", connect)
    monkeypatch.setattr(ssl.SSLContext, "wrap_socket", start_tls)
    monkeypatch.setattr(socket, "getfqdn", lambda name="": "client.example.com")
    return server
