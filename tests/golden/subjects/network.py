import json
import socket
import urllib.request


def is_popular(name: str) -> bool:
    with urllib.request.urlopen("https://service.invalid/" + name) as reply:
        return json.load(reply)["stars"] > 100


def ping() -> bool:
    with socket.create_connection(("service.invalid", 7)) as link:
        link.sendall(b"PING")
        return link.recv(4) == b"PONG"
