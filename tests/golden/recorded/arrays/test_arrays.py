# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "arrays.py"
# 8aa0d0 be68d3 a98091 cf69af 6fd571
"""Regression tests for `arrays`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("arrays") as guarded:
    from arrays import centred, has_gaps, ramp


def test_centred_when_ndim_is_1():
    result = centred(np.array([1, 2, 1]))
    np.testing.assert_allclose(
        result,
        [-0.11111111111, 0.22222222222, -0.11111111111],
        rtol=1e-9,
    )


def test_centred_raises_when_ndim_is_not_1():
    with pytest.raises(ValueError, match="one dimension only"):
        centred(np.array([[0.5]]))


def test_ramp():
    result = ramp(10)
    assert np.shape(result) == (100,)
    assert np.abs(result).sum() == 24750.0


def test_has_gaps():
    assert bool(has_gaps(0.5)) is False
