"""Keeps generated tests alive as the code changes."""
