# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "network.py"
# 5e27d1 67fd93 604f7d 14a3f9 82d824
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


def test_is_popular_when_stars_is_at_most_100(replace):
    mock_urlopen = replace(
        urllib.request,
        "urlopen",
        return_value=url_response(204, json.dumps({"stars": 100})),
    )
    result = is_popular("1")
    assert result is False
    mock_urlopen.assert_called_once_with("https://service.invalid/1")


def test_is_popular_when_stars_exceeds_100(replace):
    mock_urlopen = replace(
        urllib.request,
        "urlopen",
        return_value=url_response(400, json.dumps({"stars": 101})),
    )
    result = is_popular("a")
    assert result is True
    mock_urlopen.assert_called_once_with("https://service.invalid/a")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        pytest.param(b"a", False, id="recv_is_not_b_pong"),
        pytest.param(b"PONGd", True, id="recv_is_b_pong"),
    ],
)
def test_ping(replace, reply, expected):
    mock_create_connection = replace(
        socket,
        "create_connection",
        return_value=FakeSocket(reply),
    )
    result = ping()
    assert result is expected
    mock_create_connection.assert_called_once_with(("service.invalid", 7))
    assert mock_create_connection.return_value.sent == [b"PING"]
