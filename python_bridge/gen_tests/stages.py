"""What the main process and its children share: the numbers of `sandbox/sandbox.h`, and the job."""

import json
import sys
from enum import IntEnum
from typing import Any


class Layer(IntEnum):
    LANDLOCK = 0
    NAMESPACE = 1
    SECCOMP = 2
    AUDIT = 3


class Stage(IntEnum):
    ZYGOTE = 0
    WORKER = 1
    WATCHED = 2


def read_job() -> dict[str, Any]:
    with open(sys.argv[1]) as file:
        job: dict[str, Any] = json.load(file)
    return job
