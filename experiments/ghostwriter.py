"""Our properties beside those of `hypothesis write`, on the corpus. Neither is edited.

python experiments/ghostwriter.py FOLDER     # a file that is there already is kept
"""

import contextlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import CORPUS, gen_tests, show

from gen_tests import _native
from gen_tests.errors import UserError
from gen_tests.host.confinement import Confinement
from gen_tests.host.suites.measurement import FOREVER, Bench
from gen_tests.host.targets import find_targets

MUTANTS = 20
# Shrinking a failure takes long, and changes no verdict.
CONFTEST = """\
from hypothesis import Phase, settings

settings.register_profile("quick", phases=[Phase.explicit, Phase.generate], derandomize=True)
settings.load_profile("quick")
"""


def write_both(module: str, folder: Path) -> tuple[list[Path], list[Path]]:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "conftest.py").write_text(CONFTEST)
    if not (folder / "out").exists():
        flags = "--hypothesis --budget=3 --no-mutation --jobs=1 --seed=1 --out=out"
        gen_tests(folder, module, *flags.split())
    if not (theirs := folder / "test_ghostwritten.py").exists():
        command = [str(Path(sys.executable).with_name("hypothesis")), "write", module]
        theirs.write_bytes(subprocess.run(command, cwd=folder, capture_output=True).stdout)
    return list(folder.glob("out/**/*_properties.py")), [theirs]


def score(bench: Bench, files: list[Path]) -> tuple[int, int, int]:
    """The tests that pass, all tests, and the mutants killed."""
    tests = [*map(str, files)]
    with contextlib.suppress(UserError):
        if tests and (results := bench.results(tests, unmetered=".py")).tests:
            mutants = bench.reach(tests, FOREVER).mutants if results.passes() else []
            return results.passes(), len(results.tests), sum(m["fate"] == "killed" for m in mutants)
    return 0, 0, 0


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    with contextlib.closing(Confinement("auto")) as confinement, ThreadPoolExecutor(2) as pool:

        def compare(module: str) -> list[int]:
            (target,) = find_targets([module])
            bench = Bench(
                confinement, target, _native.Options(), seconds_per_test=5, sample=MUTANTS
            )
            return [n for files in write_both(module, root / module) for n in score(bench, files)]

        for module, row in zip(CORPUS, pool.map(compare, CORPUS), strict=True):
            show(f"`{module}`", f"{row[0]} of {row[1]}", row[2], f"{row[3]} of {row[4]}", row[5])


if __name__ == "__main__":
    main()
