"""Turns existing tests into property tests."""
