"""The first steps of each confined process."""

import sys
from typing import Any

from gen_tests import _native
from gen_tests.model.messages import loads
from gen_tests.model.stages import Stage, follow
from gen_tests.sandboxed.environment import semaphores


def confine(job: dict[str, Any], stage: Stage) -> bool:
    """True if the kernel reports this process's attempts to us."""
    semaphores.keep_in_scratch(job["scratch"])
    is_watched = _native.confine(job["layer"], stage, job["scratch"])
    follow(job["parent"])
    return is_watched


def read_job() -> dict[str, Any]:
    with open(sys.argv[1]) as file:
        job: dict[str, Any] = loads(file.read())
    return job
