"""Regression tests for `web_client`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import io
import sys
from pathlib import Path

import pytest
import requests

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("web_client") as guarded:
    from web_client import title


replace = gen_tests_support.replace


def http_response(status, text):
    response = requests.Response()
    response.status_code = status
    response.raw = io.BytesIO(text.encode())
    response.encoding = "utf-8"
    return response


def test_title_with_failing_get(replace):
    mock_get = replace(requests, "get", side_effect=requests.Timeout())
    result = title(5)
    assert result == "late"
    mock_get.assert_called_once_with("https://service.invalid/pages/5", timeout=5)


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (204, "missing"),
        (200, "hello world"),
    ],
)
def test_title_with_mocked_get(replace, status, expected):
    mock_get = replace(
        requests,
        "get",
        return_value=http_response(status, "hello world"),
    )
    result = title(5)
    assert result == expected
    mock_get.assert_called_once_with("https://service.invalid/pages/5", timeout=5)


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "web_client.py"
# 16c95c 67fd93 bc2726 09985b 28024c
