"""Earlier tests that now fail: what has changed, and the edit that accepts it."""

import ast
import copy
import re
from dataclasses import dataclass
from typing import Any

from gen_tests import _native
from gen_tests.host.upkeep.generated_file import GeneratedFile, imports_in, span_of
from gen_tests.model.marks import MARK, plain
from gen_tests.syntax.nodes import names_in
from gen_tests.syntax.tables import cells_of, table_of

SINGLETONS = ("None", "True", "False")


class _Substitute(ast.NodeTransformer):
    def __init__(self, cells: dict[str, ast.expr]) -> None:
        self._cells = cells

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._cells.get(node.id, node)


def _flat(text: str) -> str:
    """Undo the layout of one statement. Our literals hold no raw newline."""
    text = re.sub(r"([(\[{])\n\s*", r"\1", text.strip())
    return re.sub(r"\n\s*", " ", re.sub(r",?\n\s*([)\]}])", r"\1", text))


@dataclass
class Failure:
    file: GeneratedFile
    name: str
    outcome: dict[str, Any]

    def __post_init__(self) -> None:
        function = self.file.definitions.get(self.name)
        columns, self.rows = table_of(function) if function else ([], [])
        self.row = next(iter(self.rows[self.outcome["row"] :]), None)
        self._cells = cells_of(columns, self.row) if self.row else {}
        steps: list[ast.stmt] = getattr(function, "body", [])
        self._steps = [step for step in steps if step.lineno <= (self.outcome["line"] or 1 << 30)]

    def _shown(self, node: ast.AST) -> str:
        return ast.unparse(_Substitute(self._cells).visit(copy.deepcopy(node)))

    def describe(self) -> dict[str, str]:
        error: str = self.outcome["error"]
        steps = [step for step in self._steps[:-1] if not isinstance(step, ast.Assert)]
        old, new = "passes", f"raises {error}"
        last: ast.AST | None = next(iter(self._steps[-1:]), None)
        match last:
            case ast.Assert(ast.Compare(left, [ast.Eq() | ast.Is()], [right])):
                last, old = left, self._shown(right)
                for seen in self.outcome["compared"]:
                    new = plain(seen["source"]) if seen["source"] else seen["text"]
            case ast.Assert(test):
                last, old = test, "True"
                new = "False" if error.startswith("AssertionError") else new
            case ast.With(
                [ast.withitem(ast.Call(ast.Attribute(attr="raises"), [kind, *_]))], [body]
            ):
                last, old = body, f"raises {self._shown(kind)}"
                new = "returns" if "DID NOT RAISE" in error else new
                new = "raises it with another message" if "Regex pattern" in error else new
        if "XPASS" in error:
            old, new = "fails, as a known finding", "passes"
        call = "; ".join(self._shown(step) for step in [*steps, last] if step)
        return {"call": call, "old": old, "new": new}

    def update(self) -> tuple[slice, str] | None:
        """The lines that expect the new value, if that is all that it takes."""
        check = next(iter(self._steps[-1:]), None)
        source = next((seen["source"] for seen in self.outcome["compared"]), None)
        source = self._resolved(source) if source else None
        if not (source and isinstance(check, ast.Assert) and isinstance(check.test, ast.Compare)):
            return None
        left, (sign, *_), (right, *_) = check.test.left, check.test.ops, check.test.comparators
        text = "".join(self.file.lines)

        def flat(node: ast.expr) -> str:
            return _flat(ast.get_source_segment(text, node) or "")

        if not isinstance(sign, ast.Eq | ast.Is):
            return None
        if isinstance(self.row, ast.Call) and (cell := self._cells.get(getattr(right, "id", ""))):
            if isinstance(sign, ast.Is) and source not in SINGLETONS:
                return None
            items = [source if item is cell else flat(item) for item in self.row.args]
            items += [f"{keyword.arg}={flat(keyword.value)}" for keyword in self.row.keywords]
            if not self._stands_alone(self.row):
                return None
            line = f"{flat(self.row.func)}({', '.join(items)}),"
            return span_of(self.row), _native.lay_out(line, self.row.col_offset)
        if self.rows[1:]:
            return None
        operand = f"({flat(left)})" if isinstance(left, ast.Compare | ast.BoolOp) else flat(left)
        line = f"assert {operand} {'is' if source in SINGLETONS else '=='} {source}"
        return span_of(check), _native.lay_out(line, check.col_offset)

    def _stands_alone(self, row: ast.expr) -> bool:
        return self.file.segment(row).strip().rstrip(",") == (
            ast.get_source_segment("".join(self.file.lines), row) or ""
        ).replace("\r\n", "\n")

    def removal_of_row(self) -> tuple[slice, str] | None:
        return (span_of(self.row), "") if self.row and self._stands_alone(self.row) else None

    def _resolved(self, source: str) -> str | None:
        spellings = {f"{m}:{name}": alias for m, name, alias in imports_in(self.file.preamble)}
        is_known = all(mark in spellings for mark in MARK.findall(source))
        return MARK.sub(lambda found: spellings[found[1]], source) if is_known else None


def accept(file: GeneratedFile, failures: list[Failure], may_update: bool) -> bool:
    """Update the tests that are ours, or else drop them or their rows. True if any was dropped."""
    edits, dropped, has_lost_rows = [], set(), False
    for name in {failure.name for failure in failures if file.is_ours(failure.name)}:
        own = [failure for failure in failures if failure.name == name]
        updates = [failure.update() if may_update else None for failure in own]
        either = [update or f.removal_of_row() for update, f in zip(updates, own, strict=True)]
        if None in either or updates.count(None) >= max(len(own[0].rows), 1):
            dropped.add(name)
        else:
            edits += [edit for edit in either if edit]
            has_lost_rows |= None in updates
    file.edit(edits)
    file.remove(dropped)
    return has_lost_rows or bool(dropped)


def users_of(file: GeneratedFile, gone: set[str]) -> dict[str, str]:
    """The definitions that need a name which is gone, directly or not, each with that name."""
    causes = {name: name for name in gone}
    for _ in range(3):
        for name, node in file.definitions.items():
            for used in sorted(names_in([node]) & causes.keys()):
                causes.setdefault(name, causes[used])
    return {name: cause for name, cause in causes.items() if name not in gone}
