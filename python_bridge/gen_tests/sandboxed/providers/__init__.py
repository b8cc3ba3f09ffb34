"""What we know about third-party libraries, one module for each. The core names none of them."""

import functools
import importlib
import sys

from gen_tests.sandboxed.providers.provider import Provider

LIBRARIES = (
    "aiohttp",
    "attr",
    "click",
    "django",
    "fastapi",
    "flask",
    "httpx",
    "matplotlib",
    "numpy",
    "pandas",
    "pydantic",
    "requests",
    "sqlalchemy",
    "starlette",
    "typer",
)
HTTP_CLIENTS = ("aiohttp", "httpx", "requests", "urllib3")


@functools.cache
def _provider_of(library: str) -> Provider:
    provider: Provider = importlib.import_module(f"{__name__}.{library}_provider").PROVIDER
    return provider


def loaded() -> list[Provider]:
    """Those of the libraries that the subject has imported so far."""
    return [_provider_of(library) for library in LIBRARIES if library in sys.modules]


def of_module(name: str) -> Provider | None:
    library = name.partition(".")[0]
    return _provider_of(library) if library in LIBRARIES and library in sys.modules else None
