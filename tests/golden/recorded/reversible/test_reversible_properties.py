"""Properties for `reversible`, written by gen-tests.

They held on every input tried, which does not make them intended.
"""

import copy
import sys
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("reversible") as guarded:
    from reversible import clamp, decode, encode, ranked


@settings(deadline=None)
@given(text=st.text())
@example(text="hello world")
def test_encode_is_undone_by_decode(text):
    assert decode(encode(text)) == text


@settings(deadline=None)
@given(text=st.text())
@example(text="hello world")
def test_encode_keeps_the_length_of_text(text):
    assert len(encode(text)) == len(text)


@settings(deadline=None)
@given(codes=st.lists(st.integers(1, 1000)))
@example(codes=[5, 3, 8])
def test_decode_is_undone_by_encode(codes):
    assert encode(decode(codes)) == codes


@settings(deadline=None)
@given(codes=st.lists(st.integers(1, 1000)))
@example(codes=[5, 3, 8])
def test_decode_keeps_the_length_of_codes(codes):
    assert len(decode(codes)) == len(codes)


@settings(deadline=None)
@given(codes=st.lists(st.integers(1, 1000)))
@example(codes=[5, 3, 8])
def test_decode_leaves_codes_unchanged(codes):
    before = copy.deepcopy(codes)
    decode(codes)
    assert codes == before


@settings(deadline=None)
@given(level=st.integers())
@example(level=1000)
@example(level=-3)
def test_clamp_is_never_negative(level):
    assert clamp(level) >= 0


@settings(deadline=None)
@given(level=st.integers(), larger_level=st.integers())
def test_clamp_rises_with_level(level, larger_level):
    level, larger_level = sorted((level, larger_level))
    assert clamp(level) <= clamp(larger_level)


@settings(deadline=None)
@given(scores=st.lists(st.integers()))
@example(scores=[1, 5, 3])
def test_ranked_keeps_the_items_of_scores(scores):
    assert sorted(ranked(scores)) == sorted(scores)


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "reversible.py"
# eabd8e 5e17da 297c96 93e311 cb1bd0 e8433b b01c55 0e1872 f5b4dc
