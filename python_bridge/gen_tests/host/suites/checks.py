"""Mistakes in naming or setting up a suite, with their fixes."""

import os
import re
from collections.abc import Sequence

from gen_tests.errors import UserError


def check_tests(words: Sequence[str], flag: str) -> None:
    for word in words:
        is_name = all(map(str.isidentifier, word.split("."))) and not word.endswith(".py")
        if not is_name and not os.path.exists(word.partition("::")[0]):
            raise UserError(f"there is no file or folder {word}; give {flag} the tests to run")


def check_plugins(last_words: str) -> None:
    if unknown := re.search(r"error: unrecognized arguments: (.*)", last_words):
        raise UserError(
            f"the project's pytest settings use {unknown[1].strip()}, which this pytest does not "
            "know; install the plugin that adds them"
        )
