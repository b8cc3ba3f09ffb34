"""What the main process and its children share: the numbers of `sandbox/sandbox.h`, and the job."""

import fcntl
import json
import os
import resource
import sys
from enum import IntEnum
from typing import Any

from gen_tests import _native

HIGH_DESCRIPTOR = 500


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


def confine(job: dict[str, Any], stage: Stage) -> bool:
    """True if the kernel reports this process's attempts to us."""
    from gen_tests import semaphores  # slow to load, and only children need it

    semaphores.keep_in_scratch(job["scratch"])
    is_watched = _native.confine(job["layer"], stage, job["scratch"])
    follow(job["parent"])
    return is_watched


def out_of_reach(descriptor: int) -> int:
    """A copy with a high number, which code that closes small ones by accident will miss."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, min(HIGH_DESCRIPTOR, limit // 2))


def read_job() -> dict[str, Any]:
    with open(sys.argv[1]) as file:
        job: dict[str, Any] = json.load(file)
    return job
