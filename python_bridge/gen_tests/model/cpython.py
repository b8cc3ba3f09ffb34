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
    pass


UTC = template("datetime.UTC" if sys.version_info >= (3, 11) else "datetime.timezone.utc")


def signature_of(function: Any) -> inspect.Signature | None:
    with contextlib.suppress(Exception):
        if sys.version_info >= (3, 14):
            from annotationlib import Format

            return inspect.signature(function, annotation_format=Format.FORWARDREF)
        return inspect.signature(function)
    return None


PARSER: Any = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
