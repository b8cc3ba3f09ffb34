"""Finds the values of the user's variables and private files in what we write or show."""

import base64
import contextlib
import functools
import itertools
import os
import re
import subprocess
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from gen_tests.host.project.revisions import git_command
from gen_tests.host.project.targets import (
    FOREIGN_MARKERS,
    MOST_FILES,
    PROJECT_MARKERS,
    SKIPPED_FOLDERS,
    walk,
)
from gen_tests.model.private_files import CREDENTIAL, PrivateFiles, is_beneath
from gen_tests.support.process_state import SECRET_NAME
from gen_tests.support.redaction import LOGIN, MASK, SETTING

Data = TypeVar("Data")
LARGEST_FILE, MOST_READ = 64 << 10, 300  # private files that are searched for values
SHORTEST, SHORTEST_UNNAMED, SHORTEST_WORD = 4, 8, 13  # characters of a secret
END = 10  # characters by which a value is known where it has been cut short
# What Python and its tools make, which an import may need and which holds nothing of the user's.
TOOL_FILE = re.compile(r"(__pycache__(/.*)?|\.(egg|dist)-info|\.so|\.pyc)$")
TOOL_FOLDER = re.compile(
    r"\.(git|hg|hypothesis|tox|nox|\w+_cache)|__pycache__|node_modules|build|dist|htmlcov"
)
SETTINGS_SUFFIXES = {
    "",
    *".cfg .conf .env .ini .json .key .pem .properties .toml .txt .yaml .yml".split(),
}
PLAINLY_SECRET = re.compile(
    r"(pass(word|wd|phrase)?|pwd|secret|token|webhook|credentials?|(api|access|private|secret)_?key)"
    r"(_url)?(\.\w+)?$",
    re.IGNORECASE,
)
# Each secret has one of these, which are far quicker to look for in thousands of data files.
SIGNS_OF_A_SECRET = ("pass", "pwd", "secret", "token", "webhook", "credential", "key", "://")
TEST_FILE = re.compile(r"(test_.*|.*_test|conftest|gen_tests_support)\.py")
LITERAL = re.compile(r"""'([^']*)'?|"([^"]*)"?|(\d[\d.]{3,})""")
SESSION_VARIABLE = re.compile(r"LANG\w*|LC_\w+|\w*TERM\w*|LS_COLORS|TZ|PYTEST_\w+|OLDPWD|PWD")


def _listed_by_git(root: Path, *words: str) -> Iterator[str]:
    command = git_command("ls-files", "-z", *words)
    listing = subprocess.run(command, cwd=root, capture_output=True).stdout
    return (os.path.normpath(root / os.fsdecode(name)) for name in listing.split(b"\0") if name)


def _ignored(root: Path) -> Iterator[str]:
    return _listed_by_git(root, "--others", "--ignored", "--exclude-standard", "--directory")


def _holds_a_secret(path: str) -> bool:
    with contextlib.suppress(OSError, UnicodeError):
        if os.path.isfile(path) and os.path.getsize(path) <= LARGEST_FILE:
            text = Path(path).read_text("utf-8-sig")
            words = (os.path.basename(path) + text).lower()
            if not any(sign in words for sign in SIGNS_OF_A_SECRET):
                return False
            is_code = path.endswith(".py")
            values = (
                double + single + bare * (not is_code)
                for name, double, single, bare in SETTING.findall(text)
                if PLAINLY_SECRET.search(name)
            )
            is_key = PLAINLY_SECRET.search(Path(path).name) and len(text.split()) == 1
            return (
                any(len(value) >= SHORTEST for value in values)
                or bool(LOGIN.search(text) or is_key or "PRIVATE KEY-----" in text)
            ) and "by gen-tests" not in text[:300]
    return False


def _untracked_secrets(root: Path, files: list[str]) -> Iterator[str]:
    """Those that someone has yet to ignore. Without git, all code counts as tracked."""
    tracked = set(_listed_by_git(root))
    kinds = SETTINGS_SUFFIXES | ({".py"} if tracked else set())
    others = (f for f in files if os.path.splitext(f)[1] in kinds and f not in tracked)
    settings = (f for f in others if os.path.basename(f) not in PROJECT_MARKERS)
    return filter(_holds_a_secret, settings)


def _has_only_bytecode(path: str) -> bool:
    return os.path.isdir(path) and os.access(path, os.R_OK) and os.listdir(path) == ["__pycache__"]


def _is_environment(path: str) -> bool:
    return any(os.path.exists(f"{path}/{marker}") for marker in FOREIGN_MARKERS)


@functools.cache
def _private_entries(root: Path) -> list[str]:
    # Git also names a folder that holds nothing but ignored bytecode.
    found = {p for p in _ignored(root) if p != str(root) and not _has_only_bytecode(p)}
    visible: list[str] = []
    for parent, folders, files in itertools.islice(os.walk(root), MOST_FILES):
        visible += (f"{parent}/{name}" for name in files if not TEST_FILE.fullmatch(name))
        found.update(f"{parent}/{name}" for name in folders + files if name.startswith("."))
        found.update([parent] * (not folders and not files and parent != str(root)))
        paths = {name: f"{parent}/{name}" for name in folders if name not in SKIPPED_FOLDERS}
        folders[:] = [n for n, p in paths.items() if p not in found and not _is_environment(p)]
    found.update(_untracked_secrets(root, visible))
    return sorted(p for p in found if not TOOL_FILE.search(p) and not _is_environment(p))


def _root() -> Path:
    """The repository, since code may look for its settings above the working folder."""
    folders = Path.cwd(), *Path.cwd().parents
    tops = (f for name in (".git", *PROJECT_MARKERS) for f in folders if (f / name).exists())
    return next(tops, folders[0])


def private_files(*named: Path) -> PrivateFiles:
    """What holds a path that the user has named is not private."""
    root = _root()
    hidden = [e for e in _private_entries(root) if not any(p.is_relative_to(e) for p in named)]
    return PrivateFiles(root=str(root), hidden=hidden, needed=[])


def _data_entries(root: Path) -> list[str]:
    """Those that no tool has made, the nearest to the root first."""
    entries = (Path(entry).relative_to(root) for entry in _private_entries(root))
    kept = (entry for entry in entries if not any(map(TOOL_FOLDER.fullmatch, entry.parts)))
    return [str(root / entry) for entry in sorted(kept, key=lambda entry: len(entry.parts))]


def _private_texts(root: Path) -> Iterator[str]:
    pending = _data_entries(root)
    for path in itertools.islice(pending, MOST_READ):
        with contextlib.suppress(OSError, UnicodeError):
            if os.path.isdir(path) and not TOOL_FOLDER.fullmatch(os.path.basename(path)):
                pending += (f"{path}/{name}" for name in sorted(os.listdir(path)))
            elif os.path.isfile(path) and os.path.getsize(path) <= LARGEST_FILE:
                yield Path(path).read_text("utf-8-sig")


def _values(texts: list[str]) -> Iterator[str]:
    settings = [item for item in os.environ.items() if not SESSION_VARIABLE.fullmatch(item[0])]
    for text in texts:
        settings += [(name, "".join(parts)) for name, *parts in SETTING.findall(text)]
        settings += [("", word) for word in CREDENTIAL.findall(text)]
        settings += [("key", text.strip())] * (len(text.split()) == 1)
    for name, value in settings:
        shortest = SHORTEST_WORD if value.isalpha() else SHORTEST_UNNAMED
        if not os.path.exists(value.partition(":")[0].replace("\0", "")) or "/" not in value:
            yield from [value] * (
                len(value) >= (SHORTEST if SECRET_NAME.search(name) else shortest)
            )
            yield from CREDENTIAL.findall(value)


def _spellings(value: str) -> Iterator[str]:
    """As it is, in a literal, in an address, and at each offset in base64."""
    data = os.fsencode(value)
    yield from (value, ascii(value)[1:-1], urllib.parse.quote(data, safe=""))
    for offset in range(3 * (len(data) >= SHORTEST_UNNAMED)):
        whole = data[offset : offset + (len(data) - offset) // 3 * 3]
        yield base64.b64encode(whole).decode()


def _parts_of(source: str) -> list[str]:
    return ["".join(groups) for groups in LITERAL.findall(source)]


class Secrets:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._texts = list(_private_texts(root))
        self._values = {
            spelt: value for value in _values(self._texts) for spelt in _spellings(value)
        }

    @functools.cached_property
    def _public(self) -> str:
        """What the project's own code and file names spell out is no secret."""
        private, files = _private_entries(self._root), walk(self._root, SKIPPED_FOLDERS)
        kept = [f for f in itertools.islice(files, MOST_FILES) if not is_beneath(str(f), private)]
        texts = (file.read_text("utf-8", "replace") for file in kept if os.access(file, os.R_OK))
        return "\n".join([*map(str, kept), *(t for t in texts if "by gen-tests" not in t[:300])])

    def may_copy(self, name: str, source: str) -> bool:
        """Of a value that a suite passed. Ignored data may have been turned into any."""
        if self._has_ignored_data:
            return all(part in self._public for part in _parts_of(source))
        return not (self.is_suspect(name, source) or self.pattern_in(source))

    @functools.cached_property
    def _has_ignored_data(self) -> bool:
        return any(
            not os.path.basename(entry).startswith(".") for entry in _data_entries(self._root)
        )

    def is_suspect(self, name: str, source: str) -> bool:
        """Whether a value that a suite passed may have come from any private place."""
        unknown = [
            part for part in _parts_of(source) if len(part) >= SHORTEST and part not in self._public
        ]
        is_named = bool(SECRET_NAME.search(name))
        words = {w for p in unknown for w in re.findall(r"\w{4,}", p) if w not in self._public}
        if any(w in value for w in words for value in self._values.values() if not w.isalpha()):
            return True  # a piece of one, as a program shows it to say which key is in use
        return any(
            is_named or CREDENTIAL.search(p) or any(p in t for t in self._texts) for p in unknown
        )

    def _patterns(self, text: str) -> Iterator[str]:
        for spelt, value in self._values.items():
            ends = (spelt[:END], spelt[-END:]) if CREDENTIAL.fullmatch(spelt) else ()
            if spelt in text and value not in self._public:
                edge = r"\b" * (len(spelt) < SHORTEST_UNNAMED and spelt.isalnum())
                yield edge + re.escape(spelt) + edge
            for end in ends:
                if end in text and end not in self._public:
                    yield rf"[\w+/-]*{re.escape(end)}[\w+/-]*"

    def pattern_in(self, text: str) -> re.Pattern[str] | None:
        """One that matches the secrets of this text, if it may have any."""
        patterns = sorted(self._patterns(text), key=len, reverse=True)
        return re.compile("|".join(patterns)) if patterns else None


@functools.cache
def _secrets(root: Path) -> Secrets:
    return Secrets(root)


def known() -> Secrets:
    return _secrets(_root())


def pattern_in(text: str) -> re.Pattern[str] | None:
    return known().pattern_in(text)


def hide_samples(paths: list[Any]) -> None:
    """Those of the calls that a suite made."""
    is_suspect = known().is_suspect
    for path in paths:
        for sample in path["arguments"]["samples"]:
            sample.update({name: MASK for name in sample if is_suspect(name, sample[name])})
        has_hidden = MASK in str(path["arguments"])
        for ending in (path["results"], path["exceptions"]):
            names = "secret" * has_hidden  # a result may be made of its arguments
            ending["samples"] = [MASK if is_suspect(names, s) else s for s in ending["samples"]]


def hide(data: Data) -> Data:
    """The same text, lists and dictionaries, with a mask in place of each secret."""
    pattern = pattern_in(str(data))

    def masked(part: Any) -> Any:
        if type(part) is dict:
            return {key: masked(value) for key, value in part.items()}
        if type(part) is list:
            return list(map(masked, part))
        return pattern.sub(MASK, part) if pattern and type(part) is str else part

    result: Data = masked(data) if pattern else data
    return result
