import csv
import io
from collections.abc import Callable

import pytest

from gen_tests.reports.tables import Table, as_columns, as_csv, as_latex, numeric_columns


def read_back(text: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline="")))


def test_csv_quotes_only_where_it_must() -> None:
    rows = [["name", "n"], ['=1+1,"', "-1.5"], ["a_b & \\", ""]]
    assert as_csv(rows) == 'name,n\n"\'=1+1,""",-1.5\na_b & \\,\n'


@pytest.mark.parametrize(
    "cell", ["=A1", "+1", "-A1", "-1+1", "-", "-1_0", "@SUM(A1)", "\t1", "\r1"]
)
def test_csv_disarms_a_formula(cell: str) -> None:
    assert read_back(as_csv([[cell, "x"]])) == [[f"'{cell}", "x"]]


@pytest.mark.parametrize("cell", ["-1", "-.5", "-1e-05", "-inf", "a=b", "a\rb", "a\r\n", "\udcff"])
def test_csv_keeps_numbers_and_other_text(cell: str) -> None:
    assert read_back(as_csv([["x", cell]])) == [["x", cell]]


def test_csv_takes_a_nul() -> None:
    assert as_csv([["a\0", "b"]]) in ("a\0,b\n", "a\N{REPLACEMENT CHARACTER},b\n")


def test_latex_escapes_its_markup() -> None:
    rows = [["name", "n"], ["a_b & \\", "2%"], ["[x]\ny", "3"]]
    assert as_latex(rows).splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"name & n \\",
        r"\midrule",
        r"a\_b \& \texttt{\char92} & 2\% \\",
        r"{}[x] y & 3 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_columns_align_numbers_right_and_count_characters() -> None:
    rows = [["name", "tests", "note"], ["größer", "7", ""], ["b", "12", "slow"]]
    assert as_columns(rows) == "name    tests  note\ngrößer      7\nb          12  slow\n"


def test_the_header_has_no_say_in_whether_a_column_is_numeric() -> None:
    rows = [["p", "1", "interval"], ["<0.001", "one", "[1, 2]"]]
    assert numeric_columns(rows) == [True, False, True]


@pytest.mark.parametrize("write", [as_columns, as_latex])
def test_uneven_rows_are_refused(write: Callable[[Table], str]) -> None:
    with pytest.raises(ValueError, match="shorter"):
        write([["a", "b"], ["1"]])
