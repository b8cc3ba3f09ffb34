"""Runs work in forks of a collected suite, so that each piece starts from the same state."""

import os
import select
import shutil
import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from gen_tests.model.messages import read_lines, write_line
from gen_tests.model.stages import follow

Key = TypeVar("Key")
Message = TypeVar("Message")
Send = Callable[[Message], None]


def _start(work: Callable[[Key, Send[Message]], None], key: Key) -> tuple[int, int, str]:
    folder, parent = tempfile.mkdtemp(), os.getpid()
    reading, writing = os.pipe()
    if process := os.fork():
        os.close(writing)
        return reading, process, folder
    try:
        follow(parent)
        tempfile.tempdir = folder
        work(key, lambda message: write_line(writing, message))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def in_forks(
    keys: Iterable[Key], work: Callable[[Key, Send[Message]], None], width: int = 1
) -> Iterator[tuple[Key, list[Message]]]:
    """Each key, with the messages that its fork sent before it ended, however it did."""
    running: dict[int, tuple[Key, int, str, list[bytes]]] = {}
    waiting = iter(keys)
    while True:
        while len(running) < width and (key := next(waiting, None)) is not None:
            pipe, process, folder = _start(work, key)
            running[pipe] = key, process, folder, []
        if not running:
            return
        for pipe in select.select(list(running), [], [])[0]:
            if chunk := os.read(pipe, 1 << 20):
                running[pipe][3].append(chunk)
                continue
            done, process, folder, chunks = running.pop(pipe)
            os.close(pipe)
            os.waitpid(process, 0)
            shutil.rmtree(folder, ignore_errors=True)
            yield done, read_lines(b"".join(chunks))[0]
