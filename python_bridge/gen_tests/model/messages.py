"""JSON that can carry code, for what our processes say to each other."""

import json
from typing import Any

from gen_tests._native import Code

TAG = "$code"


def _as_data(code: Code) -> dict[str, str]:
    return {TAG: code.encode().hex()}


def _from_data(data: dict[str, Any]) -> Any:
    return Code.decode(bytes.fromhex(data[TAG])) if TAG in data else data


def dumps(message: object) -> str:
    return json.dumps(message, default=_as_data)


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_from_data)
