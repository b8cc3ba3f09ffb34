"""The numbers of `sandbox/sandbox.h`."""

from enum import IntEnum


class Layer(IntEnum):
    LANDLOCK = 0
    NAMESPACE = 1
    SECCOMP = 2
    AUDIT = 3


class Stage(IntEnum):
    ZYGOTE = 0
    WORKER = 1
    WATCHED = 2
