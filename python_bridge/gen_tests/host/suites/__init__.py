"""Runs suites that exist already, ours or anyone's, and measures them."""
