"""What the main process and its children share: the numbers of `sandbox/sandbox.h`, and the job."""

import fcntl
import os
import resource
from enum import IntEnum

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


def out_of_reach(descriptor: int) -> int:
    """A copy with a high number, which code that closes small ones by accident will miss."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, min(HIGH_DESCRIPTOR, limit // 2))
