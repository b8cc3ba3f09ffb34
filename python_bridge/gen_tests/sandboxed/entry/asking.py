"""The confined process that has pytest read some of the project's settings."""

import json
import os
from typing import Any

import pytest

from gen_tests.model.stages import Stage
from gen_tests.sandboxed.startup import confine, read_job


def main() -> None:
    job = read_job()
    confine(job, Stage.ZYGOTE)

    class Asker:
        @pytest.hookimpl(tryfirst=True)
        def pytest_load_initial_conftests(self, early_config: Any) -> None:
            naming = {name: early_config.getini(name) for name in job["settings"]}
            os.write(job["reply"], json.dumps(naming).encode())
            os._exit(0)

    pytest.main([job["folder"]], [Asker()])


if __name__ == "__main__":
    main()
