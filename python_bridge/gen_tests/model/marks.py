"""Marks stand for names in Python source until the writer resolves them.

`engine/model/catalog.h` lists their forms. No written literal holds a raw control character,
so a mark cannot be confused with the user's text.
"""

import re
import sys

from gen_tests import _native

MARK = re.compile("\1([^\1\2]*)\2")
UTC = "\1datetime:\2.UTC" if sys.version_info >= (3, 11) else "\1datetime:\2.timezone.utc"
SHORTHAND = re.compile(r"<<([^<>\s]+)>>")


def mark(contents: str) -> str:
    return f"\1{contents}\2"


def marked(template: str) -> str:
    """Expand the shorthand of our own templates: `<<math:>>.pi`, `<<!tmp_path>>`, `<<$0>>`."""
    return SHORTHAND.sub(lambda found: mark(found[1]), template)


def plain(source: str) -> str:
    """For messages."""
    return MARK.sub(lambda found: found[1].strip(":$!").rpartition(":")[2], source)


def _nothing(_: object) -> None:
    return None


def quoted(text: str) -> str:
    return _native.source_of(text, 10 * len(text) + 10, _nothing, False) or '""'


SUPPORT_MODULE = "gen_tests_support"
