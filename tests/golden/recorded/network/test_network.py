# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "network.py"
# 5833c7 e1835c f40a9e d8e9fe 604f7d 14a3f9 82d824
"""Regression tests for `network`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import contextlib
import email.message
import functools
import io
import json
import socket
import sys
import urllib.request
import urllib.response
from pathlib import Path
from unittest import mock

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("network") as guarded:
    from network import is_popular, ping


@pytest.fixture
def replace():
    """Put an autospecced mock in place of a collaborator, for one test."""
    with contextlib.ExitStack() as stack:

        def patch(owner, name, **behaviour):
            made = stack.enter_context(mock.patch.object(owner, name, autospec=True))
            for path, value in behaviour.items():
                *parents, last = path.split(".")
                setattr(functools.reduce(getattr, parents, made), last, value)
            return made

        yield patch


def url_response(status, text):
    body, headers = io.BytesIO(text.encode()), email.message.Message()
    return urllib.response.addinfourl(body, headers, "", status)


class FakeSocket(contextlib.AbstractContextManager):
    def __init__(self, reply):
        self.sent, self.recv = [], io.BytesIO(reply).read
        self.sendall = self.sent.append
        self.connect = self.settimeout = self.close = lambda *args: None

    def send(self, data):
        self.sent.append(data)
        return len(data)

    def __exit__(self, *error):
        return None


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
