"""The one file in the output folder that guards all written tests."""

import ast
import functools
import hashlib
import re
from pathlib import Path

from gen_tests import support
from gen_tests.errors import UserError
from gen_tests.host.files import write_atomically
from gen_tests.host.upkeep.generated_file import hash_of
from gen_tests.model.code import (
    SUPPORT_MODULE,
)
from gen_tests.model.reader import SUPPORT_PARTS

FILE_NAME = f"{SUPPORT_MODULE}.py"
VERSION = 1
WIDTH = 88  # the default of formatters
PARTS: tuple[str, ...] = (
    "ownership",
    "process_state",
    "leftovers",
    "refusals",
    "guard",
    "doubles",
    "fixtures",
)
PARTS += tuple(SUPPORT_PARTS)
HEADER = re.compile(r"^# gen-tests support (\d+), ([0-9a-f]{12})\..*", re.MULTILINE)
DOCSTRING = '''"""Keeps the generated tests beside this file from harming the machine.

Each test gets an empty working, home and temporary folder, and runs in UTC. It fails
if it tries to write anywhere else, start a process or open a connection. Afterwards
the settings of the process are put back, and what would run later is cancelled.

Only test files that call `guard` are affected. Commit this file with them.
"""
'''


def _digest(source: str) -> str:
    """Of the code and the comments, so that a formatter makes no difference."""
    body = [node for node in ast.parse(source).body if not _is_import(node)]
    comments = re.findall(r"#.*\S", HEADER.sub("", source))
    return hashlib.sha256(repr([*map(hash_of, body), *comments]).encode()).hexdigest()[:12]


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _import_line(module: str, names: list[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    tall = "".join(f"    {name},\n" for name in names)
    return line if len(line) <= WIDTH else f"from {module} import (\n{tall})"


@functools.cache
def text() -> str:
    modules: set[str] = set()
    names: dict[str, set[str]] = {}
    sections = []
    for part in PARTS:
        source = Path(support.__file__).parent.joinpath(f"{part}.py").read_text("utf-8")
        tree = ast.parse(source)
        imports = list(filter(_is_import, tree.body))
        for node in imports:
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and "gen_tests" not in str(node.module):
                names.setdefault(str(node.module), set()).update(a.name for a in node.names)
        code = "\n".join(source.split("\n")[imports[-1].end_lineno :]).strip()
        gap = "\n\n" if code.startswith(("@", "def ", "class ")) else "\n"
        sections.append(f"# {ast.get_docstring(tree)}\n{gap}{code}\n")
    lines = [f"import {module}" for module in sorted(modules - {"pytest"})]
    lines += [_import_line(module, sorted(names[module])) for module in sorted(names)]
    source = "\n".join([DOCSTRING, *lines, "\nimport pytest\n", "\n\n".join(sections)])
    advice = "A later run updates it, unless it is edited."
    return f"# gen-tests support {VERSION}, {_digest(source)}. {advice}\n{source}"


def current_text(folder: Path) -> str:
    """What the folder's support file holds once `write` has run."""
    path = folder / FILE_NAME
    try:
        present = path.read_text("utf-8-sig")
        header, digest = HEADER.search(present), _digest(present)
    except FileNotFoundError:
        return text()
    except (OSError, SyntaxError, ValueError):
        header = None
    if header is None:
        raise UserError(f"{path} is not our support file; move it, or choose another --out")
    is_newer, is_current = int(header[1]) > VERSION, header[2] in text()
    return present if is_newer or is_current or header[2] != digest else text()


def write(folder: Path) -> bool:
    """True if the file was made or updated. An edited one stays as it is."""
    path, wanted = folder / FILE_NAME, current_text(folder)
    if path.exists() and path.read_text("utf-8-sig") == wanted:
        return False
    write_atomically(path, wanted)
    return True
