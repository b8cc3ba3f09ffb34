"""What the main process and its children share: the sandbox's layers and stages."""

import fcntl
import os
import resource

from gen_tests import _native
from gen_tests._native import Layer, Stage

__all__ = ["Layer", "Stage"]

HIGH_DESCRIPTOR = 500


def follow(parent: int) -> None:
    """End when `parent` does, even if it has gone already."""
    _native.die_with_parent()
    if os.getppid() != parent:
        os._exit(1)


def out_of_reach(descriptor: int) -> int:
    """A copy with a high number, which code that closes small ones by accident will miss."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, min(HIGH_DESCRIPTOR, limit // 2))
