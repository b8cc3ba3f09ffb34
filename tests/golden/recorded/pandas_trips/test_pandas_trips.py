"""Regression tests for `pandas_trips`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support
from gen_tests_support import write_file

with gen_tests_support.guard("pandas_trips") as guarded:
    from pandas_trips import km_by_depot, long_trips, read_trips


def test_read_trips():
    write_file("table.csv", "started,km\n2023-11-20,1\n2024-03-16,5\n2024-03-16,0\n")
    result = read_trips(Path("table.csv"))
    pd.testing.assert_frame_equal(
        result,
        pd.DataFrame(
            {
                "started": pd.array(
                    ["2023-11-20", "2024-03-16"],
                    dtype="datetime64[us]",
                ),
                "km": [1, 5],
            },
        ),
        check_dtype=False,
    )


def test_long_trips_without_driver():
    result = long_trips(
        pd.DataFrame(
            {
                "driver": [None, "pear", "apple"],
                "km": [5, 3, 100],
                "started": ["2023-11-20", "2023-11-20", "2023-11-20"],
            },
        ).astype({"started": "datetime64[ns]"}),
    )
    pd.testing.assert_frame_equal(
        result,
        pd.DataFrame(
            {
                "driver": ["apple"],
                "km": [100],
                "started": pd.array(["2023-11-20"], dtype="datetime64[ns]"),
                "weekday": ["Monday"],
            },
            index=[2],
        ),
        check_dtype=False,
    )


def test_long_trips():
    result = long_trips(
        pd.DataFrame(
            {"driver": ["pear"], "km": [50], "started": ["2023-11-20"]},
        ).astype({"started": "datetime64[ns]"}),
    )
    pd.testing.assert_frame_equal(
        result,
        pd.DataFrame(
            {
                "driver": ["pear"],
                "km": [50],
                "started": pd.array(["2023-11-20"], dtype="datetime64[ns]"),
                "weekday": ["Monday"],
            },
        ),
        check_dtype=False,
    )


def test_km_by_depot():
    result = km_by_depot(
        pd.DataFrame(
            {
                "driver": ["beta", "beta", "beta"],
                "depot": ["pear", "apple", "plum"],
                "km": [5, 3, 8],
            },
        ),
        pd.DataFrame({"driver": ["beta", "beta", "beta"]}),
    )
    assert result.tolist() == [9, 15, 24]
    assert result.index.tolist() == ["apple", "pear", "plum"]


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "pandas_trips.py"
# 43980e d48a6c 425a85 52bc3c 56cbb3
