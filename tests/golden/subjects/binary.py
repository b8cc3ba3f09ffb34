import struct


def frame(payload: bytes) -> bytes:
    return struct.pack(">H", len(payload)) + payload


def kind_of(data: bytes) -> str:
    if data[:2] == b"\xca\xfe":
        return "archive"
    return "empty" if not data else "raw"
