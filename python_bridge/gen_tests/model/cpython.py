"""What differs between the versions of CPython."""

import contextlib
import importlib
import inspect
import sys
from typing import Any

from gen_tests.model.reader import template

if sys.version_info >= (3, 11):
    import tomllib as tomllib
else:
    import tomli as tomllib  # noqa: F401


UTC = template("datetime.UTC" if sys.version_info >= (3, 11) else "datetime.timezone.utc")


def signature_of(function: Any) -> inspect.Signature | None:
    with contextlib.suppress(Exception):
        if sys.version_info >= (3, 14):
            from annotationlib import Format

            return inspect.signature(function, annotation_format=Format.FORWARDREF)
        return inspect.signature(function)
    return None


def annotations_of(owner: Any) -> dict[str, Any]:
    """Those of a function, or of a class without its bases. From 3.14 they are made on demand."""
    with contextlib.suppress(Exception):
        if sys.version_info >= (3, 14):
            from annotationlib import Format, get_annotations

            return get_annotations(owner, format=Format.FORWARDREF)
        is_class = isinstance(owner, type)
        return dict(vars(owner)["__annotations__"] if is_class else owner.__annotations__)
    return {}


PARSER: Any = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
