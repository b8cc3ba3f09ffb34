"""requests: its calls are mocked, and answer with real responses or its own errors."""

from gen_tests.model import code
from gen_tests.model.code import Code
from gen_tests.model.reader import template
from gen_tests.sandboxed.providers.provider import Behaviour, Provider

REQUESTS = code.module("requests")
CALLS = ("get", "post", "put", "patch", "delete", "head", "request", "Session.request")
HTTP_RESPONSE = """
def http_response(status, text):
    response = requests.Response()
    response.status_code = status
    response.raw = io.BytesIO(text.encode())
    response.encoding = "utf-8"
    return response
"""


class Requests(Provider):
    library = "requests"

    def collaborators(self) -> dict[str, tuple[Behaviour, ...]]:
        response = code.helper("http_response").call(code.hole(0), code.hole(1))
        behaviours = (
            Behaviour(response, ("status", "body")),
            Behaviour(REQUESTS.dot("ConnectionError").call(), raises=True),
            Behaviour(REQUESTS.dot("Timeout").call(), raises=True),
        )
        return {f"requests.{name}": behaviours for name in CALLS}

    def helpers(self) -> list[Code]:
        return [template(HTTP_RESPONSE, requests=REQUESTS)]


PROVIDER = Requests()
