"""What a call logs, for when it does nothing else that can be seen."""

import logging
from collections.abc import Iterator

from gen_tests import _native
from gen_tests._native import Fact
from gen_tests.model.reader import template
from gen_tests.sandboxed.observe.facts import Describer

MOST_RECORDS = 3


class Logs(logging.Handler):
    """Hears what pytest's `caplog` does: the records that reach the root logger at its level."""

    def __init__(self) -> None:
        super().__init__()
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        _native.change()
        if len(self.records) <= MOST_RECORDS:
            self.records.append(record)

    def facts(self, describer: Describer) -> Iterator[Fact]:
        try:
            messages = [record.getMessage() for record in self.records]
        except (TypeError, ValueError):  # its arguments do not fit its format
            return
        if 0 < len(messages) <= MOST_RECORDS:
            yield from describer.describe(template("caplog.messages"), messages)
