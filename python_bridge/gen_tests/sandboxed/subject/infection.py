"""The functions that watches call, which `syntax/mutation/watches.py` puts in the code.

A watch that sees a difference marks the test as forbidden, which the engine reads as a yes.
"""

import builtins
import operator
from collections.abc import Callable
from typing import Any

from gen_tests import _native
from gen_tests.syntax.mutation.watches import IF_EQUAL, UNLESS_EQUAL


def _unless_equal(value: Any, neutral: Any) -> Any:
    if not (value is neutral or (isinstance(value, int | float) and value == neutral)):
        _native.forbid()
    return value


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, right: Any) -> Any:
        _unless_equal(self.left == right, False)
        return compare(self.left, right)

    return method


class _IfEqual:
    """`<` and `<=` differ only for equal operands."""

    def __init__(self, left: Any) -> None:
        self.left = left

    __lt__, __le__ = _ordering(operator.lt), _ordering(operator.le)
    __gt__, __ge__ = _ordering(operator.gt), _ordering(operator.ge)


def install_watches() -> None:
    vars(builtins).update({UNLESS_EQUAL: _unless_equal, IF_EQUAL: _IfEqual})
