"""The lines with which a test file loads its guard, and how earlier files get them."""

import ast
import itertools
import textwrap

from gen_tests import _native
from gen_tests.host.upkeep.generated_file import GeneratedFile, imports_in, span_of
from gen_tests.model.marks import SUPPORT_MODULE, marked, quoted

INDENT = 4


def guard_line(module: str, options: list[str]) -> str:
    return f"with {SUPPORT_MODULE}.guard({', '.join([quoted(module), *options])}) as guarded:"


def support_path_line(depth: int) -> str:
    """`depth` is the number of folders between the test file and the support file."""
    return marked(
        f"<<sys:>>.path.append(str(<<pathlib:Path>>(__file__).resolve().parents[{depth}]))"
    )


def add_guard(file: GeneratedFile, line: str, packages: set[str], depth: int) -> None:
    """Takes a file from format 1 to 2, and keeps the guard's arguments up to date after that.

    If the file's last imports are from `packages`, they move under the guard.
    """
    if file.format == 1 and file.guard is None:
        _insert_guard(file, line, depth)
    elif not file.owns_imports():
        return
    if (guard := file.guard) is None:
        return
    if ast.unparse(guard).splitlines()[0] != ast.unparse(ast.parse(f"{line} 0")).splitlines()[0]:
        file.edit([(slice(guard.lineno - 1, guard.body[0].lineno - 1), _native.lay_out(line, 0))])
    if isinstance(guard.body[0], ast.Pass):
        _move_imports(file, packages)


def _insert_guard(file: GeneratedFile, line: str, depth: int) -> None:
    present = set(imports_in(file.preamble))
    lines = ["import sys"] * (("sys", "", "sys") not in present)
    # The name `Path` may be the project's.
    has_path = ("pathlib", "Path", "Path") in present
    lines += ["import pathlib"] * (not has_path and ("pathlib", "", "pathlib") not in present)
    source = support_path_line(depth).replace(marked("<<sys:>>"), "sys")
    source = source.replace(marked("<<pathlib:Path>>"), "Path" if has_path else "pathlib.Path")
    lines = ["", *sorted(lines), *[""] * bool(lines), source, "", f"import {SUPPORT_MODULE}", ""]
    text = "\n".join(lines) + "\n" + _native.lay_out(line, 0) + _native.lay_out("pass", INDENT)
    end = file.end_of_preamble()
    file.edit([(slice(end, end), text)])


def _move_imports(file: GeneratedFile, packages: set[str]) -> None:
    def is_guarded(node: ast.stmt) -> bool:
        tops = {module.partition(".")[0] for module, _, _ in imports_in([node])}
        return bool(tops) and tops <= packages and node.col_offset == 0

    moving = list(filter(is_guarded, file.preamble))
    rest = itertools.dropwhile(lambda node: not is_guarded(node), file.preamble)
    # Code of the user's that follows an import may need it.
    is_followed = any(
        not isinstance(node, ast.Import | ast.ImportFrom | ast.With)
        and "path.append" not in file.segment(node)
        for node in rest
    )
    if moving and not is_followed and (guard := file.guard):
        text = textwrap.indent("".join(map(file.segment, moving)), " " * INDENT)
        removals = [(file.with_gap(span_of(node)), "") for node in moving]
        file.edit([*removals, (span_of(guard.body[0]), text)])
