"""Turns what a call did into assertions."""
