"""Chooses where test files go, and writes them without harming any file of the user's."""

import ast
import contextlib
import hashlib
import importlib.machinery
import io
import itertools
import os
import re
import sys
import tempfile
import textwrap
import tokenize
from dataclasses import dataclass
from pathlib import Path

from gen_tests.errors import UserError
from gen_tests.marks import marked
from gen_tests.observe.sources import quoted
from gen_tests.targets import SKIPPED_FOLDERS, Target, project_root, walk

FORMAT = 1
HEADER = f"# gen-tests format {FORMAT}. These hashes let it notice edits, and never overwrite them."
HASH_LINE = re.compile(r"#( [0-9a-f]{6})+")
MOST_SEED_FILES = 20


@dataclass(frozen=True)
class Destination:
    tests: Path
    findings: Path
    kept: Path | None  # an edited or foreign file that has the name we would have used


def _spelling(node: object) -> str:
    """Like `ast.dump`, but the same in every Python version and after any formatter."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        return type(node).__name__ + _spelling([v for _, v in ast.iter_fields(node) if v])
    return f"[{','.join(map(_spelling, node))}]" if isinstance(node, list) else str(node)


def _hashes(source: str) -> list[str]:
    """One for each test, after one for everything else, comments included."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = [token.string.rstrip() for token in tokens if token.type == tokenize.COMMENT]
    rest = [text for text in comments if text != HEADER and not HASH_LINE.fullmatch(text)]
    tests: list[str] = []
    imports: list[str] = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports += [f"{getattr(node, 'module', '')} {_spelling(name)}" for name in node.names]
        else:
            (tests if getattr(node, "name", "").startswith("test") else rest).append(
                _spelling(node)
            )
    parts = [repr(rest + sorted(imports)), *tests]
    return [hashlib.sha256(part.encode()).hexdigest()[:6] for part in parts]


def with_header(source: str) -> str:
    lines = textwrap.wrap(" ".join(_hashes(source)), 86)
    return "\n".join([HEADER, *(f"# {line}" for line in lines), source])


def is_ours(path: Path) -> bool:
    """True for a file that we wrote and that nobody has edited."""
    with contextlib.suppress(OSError, ValueError, SyntaxError, tokenize.TokenError):
        source = path.read_text(encoding="utf-8-sig")
        first, *rest = source.splitlines()
        recorded = " ".join(itertools.takewhile(HASH_LINE.fullmatch, rest)).replace("#", "").split()
        return first == HEADER and recorded == _hashes(source) and not path.is_symlink()
    return False


def write_atomically(path: Path, text: str) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise UserError(
            f"cannot write {path}: {error.strerror}. Earlier files are whole."
        ) from None


def check_writable(folder: Path, flag: str) -> None:
    existing = next(part for part in (folder, *folder.parents) if os.path.lexists(part))
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        cause = f"cannot write to {folder}: {error.strerror}"
        raise UserError(f"{cause}. Choose another place with {flag}.") from None


class OutputFolder:
    def __init__(self, folder: str) -> None:
        self.path = Path(os.path.realpath(folder))
        check_writable(self.path, "--out")
        self._project = project_root(Path.cwd())
        files = itertools.islice(walk(self._project, SKIPPED_FOLDERS), 20_000)
        self._others = [f for f in files if f.name.startswith("test") and f.parent != self.path]
        self._taken = {file.name for file in self._others}

    def destination(self, target: Target) -> Destination:
        """pytest refuses two test files of one name, unless they are in packages."""
        stem = "test_" + re.sub(r"\W+", "_", target.name)[:150]
        suffixes = itertools.chain(
            ("", "_generated"), (f"_generated_{n}" for n in itertools.count(2))
        )
        kept = None
        while True:
            suffix = next(suffixes)
            pair = [self.path / f"{stem}{suffix}{end}.py" for end in ("", "_findings")]
            theirs = [f for f in pair if os.path.lexists(f) and not self._is_for(f, target)]
            kept = kept or next(iter(theirs), None)
            if not theirs and self._taken.isdisjoint(file.name for file in pair):
                self._taken.update(file.name for file in pair)
                return Destination(pair[0], pair[1], kept)

    @staticmethod
    def _is_for(path: Path, target: Target) -> bool:
        return is_ours(path) and f" for `{quoted(target.name)[1:-1]}`," in path.read_text("utf-8")

    def existing_tests(self, target: Target) -> list[str]:
        """The project's own test files that mention the target."""
        word = target.name.rpartition(".")[2].encode()
        found = []
        for file in self._others if target.path.is_relative_to(self._project) else ():
            with contextlib.suppress(OSError):
                text = file.read_bytes() if file.stat().st_size < 200_000 else b""
                found += [str(file)] * (word in text and not text.startswith(b"# gen-tests"))
        return found[:MOST_SEED_FILES]

    def treats_warnings_as_errors(self) -> bool:
        for name in ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"):
            with contextlib.suppress(OSError):
                text = (self._project / name).read_bytes()
                if re.search(rb"(filterwarnings\s*=[\s\[\"']*|-W\s*)error", text):
                    return True
        return False

    def source_of_path(self, path: Path) -> str:
        """Marked source that finds `path` from a test file, wherever the project is moved."""
        parts = Path(os.path.relpath(path, self.path)).parts
        rest = "/".join(part for part in parts if part != "..")
        above = marked(f"<<pathlib:Path>>(__file__).resolve().parents[{parts.count('..')}]")
        return f"{above} / {quoted(rest)}" if rest else above

    def write(self, path: Path, source: str) -> None:
        """With no source, a file of ours from an earlier run is removed."""
        if os.path.lexists(path) and not is_ours(path):
            raise UserError(f"{path} was changed during the run, so it was left alone; run again")
        if not source:
            path.unlink(missing_ok=True)
            return
        is_new = not self.path.exists()
        write_atomically(path, with_header(source))
        name = self.path.name
        is_free = importlib.machinery.PathFinder.find_spec(name, sys.path[1:]) is None
        others = (self._project / name, self._project / "src" / name)
        is_free &= all(other == self.path or not other.exists() for other in others)
        if is_new and name.isidentifier() and is_free and name not in ("test", "tests"):
            # As a package, the folder cannot clash with test files that are added later.
            write_atomically(self.path / "__init__.py", "")
