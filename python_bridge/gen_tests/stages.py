"""What the main process and its children share: the numbers of `sandbox/sandbox.h`, and the job."""

import json
import os
import sys
from enum import IntEnum
from typing import Any

from gen_tests import _native


class Layer(IntEnum):
    LANDLOCK = 0
    NAMESPACE = 1
    SECCOMP = 2
    AUDIT = 3


class Stage(IntEnum):
    ZYGOTE = 0
    WORKER = 1
    WATCHED = 2


def follow(parent: int) -> None:
    """End when `parent` does, even if it has gone already."""
    _native.die_with_parent()
    if os.getppid() != parent:
        os._exit(1)


def confine(job: dict[str, Any], stage: Stage) -> None:
    _native.confine(job["layer"], stage, job["scratch"])
    follow(job["parent"])


def read_job() -> dict[str, Any]:
    with open(sys.argv[1]) as file:
        job: dict[str, Any] = json.load(file)
    return job
