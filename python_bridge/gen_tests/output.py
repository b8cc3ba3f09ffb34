"""Chooses where test files go."""

import contextlib
import functools
import importlib.machinery
import itertools
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gen_tests.files import check_writable, write_atomically
from gen_tests.marks import marked
from gen_tests.observe.sources import quoted
from gen_tests.targets import MOST_FILES, SKIPPED_FOLDERS, Target, project_root, walk
from gen_tests.upkeep.generated_file import read_header

MOST_SEED_FILES = 20
UNVISITED = {"venv", "CVS", "_darcs", "test", "tests", *SKIPPED_FOLDERS}  # pytest skips or misreads


@dataclass(frozen=True)
class Destination:
    tests: Path
    findings: Path
    properties: Path
    source: str  # the module's path from the project's root, if it lies there
    kept: Path | None  # a foreign file that has the name we would have used

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.tests, self.findings, self.properties

    def source_of_path(self, path: Path) -> str:
        """Marked source that finds `path` from a test file, wherever the project is moved."""
        parts = Path(os.path.relpath(path, self.tests.parent)).parts
        rest = "/".join(part for part in parts if part != "..")
        above = marked(f"<<pathlib:Path>>(__file__).resolve().parents[{parts.count('..')}]")
        return f"{above} / {quoted(rest)}" if rest else above


@functools.cache
def _text_of_test(file: Path) -> bytes:
    with contextlib.suppress(OSError):
        if file.stat().st_size < 200_000 and not read_header(file):
            return file.read_bytes()
    return b""


class OutputFolder:
    def __init__(self, folder: str) -> None:
        self.path = Path(os.path.realpath(folder))
        check_writable(self.path, "--out")
        self.project = project_root(Path.cwd())
        files = itertools.islice(walk(self.project, SKIPPED_FOLDERS), MOST_FILES)
        self._others = [file for file in files if file.name.startswith("test")]
        self._taken = {file.name: file for file in self._others}
        is_new = not self.path.exists()
        self._is_package = (self.path / "__init__.py").exists() or (
            is_new and self._can_be_a_package()
        )

    def destination(self, target: Target) -> Destination:
        """Folders mirror the packages. pytest refuses two test files of one name even so."""
        *packages, leaf = target.name.split(".")
        packages += [leaf] * (target.path.name == "__init__.py")
        folder = self.path.joinpath(*(name + "_" * (name in UNVISITED) for name in packages))
        stem = "test_" + re.sub(r"\W+", "_", target.name)[:150]
        is_inside = target.roots and target.path.is_relative_to(self.project)
        source = str(target.path.relative_to(self.project)) if is_inside else ""
        numbered = (f"_generated_{number}" for number in itertools.count(2))
        suffixes, kept = itertools.chain(("", "_generated"), numbered), None
        while True:
            name = stem + next(suffixes)
            files = [folder / f"{name}{end}.py" for end in ("", "_findings", "_properties")]
            present = [file for file in files if os.path.lexists(file)]
            theirs = [file for file in present if not _is_for(file, target, source)]
            kept = kept or next((file for file in theirs if not read_header(file)), None)
            if not theirs and (present or not any(map(self._clashes, files))):
                self._taken |= {file.name: file for file in files}
                return Destination(files[0], files[1], files[2], source, kept)

    def _clashes(self, file: Path) -> bool:
        other = self._taken.get(file.name)
        if other and self._is_package and file.parent == self.path and read_header(other):
            return other.is_relative_to(self.path)  # another suite of ours is another package
        return other is not None

    def orphans(self, folders: list[Path]) -> Iterator[tuple[Path, str]]:
        """Our files for modules that were in these folders and are gone, each with its source."""
        for file in walk(self.path, set()):
            _, source = read_header(file) or ("", "")
            path = self.project / source
            if source and not path.exists() and any(map(path.is_relative_to, folders)):
                yield file, source

    def existing_tests(self, target: Target) -> list[str]:
        """The project's own test files that mention the target."""
        word = target.name.rpartition(".")[2].encode()
        files = self._others if target.path.is_relative_to(self.project) else []
        return [str(file) for file in files if word in _text_of_test(file)][:MOST_SEED_FILES]

    def treats_warnings_as_errors(self) -> bool:
        for name in ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"):
            with contextlib.suppress(OSError):
                text = (self.project / name).read_bytes()
                if re.search(rb"(filterwarnings\s*=[\s\[\"']*|-W\s*)error", text):
                    return True
        return False

    def write(self, path: Path, text: str) -> None:
        # As a package, the folder cannot clash with test files that are added later. Those below
        # it are no packages, since under the project's own names they could hide the real ones.
        if self._is_package and not (self.path / "__init__.py").exists():
            write_atomically(self.path / "__init__.py", "")
        write_atomically(path, text)

    def _can_be_a_package(self) -> bool:
        name = self.path.name
        is_free = importlib.machinery.PathFinder.find_spec(name, sys.path[1:]) is None
        others = (self.project / name, self.project / "src" / name)
        is_free &= all(other == self.path or not other.exists() for other in others)
        return name.isidentifier() and is_free and name not in ("test", "tests")


def _is_for(path: Path, target: Target, source: str) -> bool:
    header = read_header(path)
    if header and header[1] and source and (project_root(Path.cwd()) / header[1]).exists():
        return header[1] == source
    return header is not None and header[0] == quoted(target.name)[1:-1]
