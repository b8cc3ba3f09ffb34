"""Regression tests for `network`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import json
import socket
import sys
import urllib.request
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support
from gen_tests_support import FakeSocket, url_response

with gen_tests_support.guard("network") as guarded:
    from network import is_popular, ping


replace = gen_tests_support.replace


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (204, json.dumps({"stars": 100}), False),
        (400, json.dumps({"stars": 101}), True),
    ],
)
def test_is_popular(replace, status, body, expected):
    mock_urlopen = replace(
        urllib.request,
        "urlopen",
        return_value=url_response(status, body),
    )
    result = is_popular("alpha")
    assert result is expected
    mock_urlopen.assert_called_once_with("https://service.invalid/alpha")


def test_ping_is_false(replace):
    connection = replace(socket, "create_connection", return_value=FakeSocket(b"pear"))
    result = ping()
    assert result is False
    connection.assert_called_once_with(("service.invalid", 7))
    assert connection.return_value.sent == [b"PING"]


def test_ping_is_true(replace):
    connection = replace(socket, "create_connection", return_value=FakeSocket(b"PONGd"))
    result = ping()
    assert result is True
    connection.assert_called_once_with(("service.invalid", 7))


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "network.py"
# 5e27d1 67fd93 e18003 43339c 0d36d6
