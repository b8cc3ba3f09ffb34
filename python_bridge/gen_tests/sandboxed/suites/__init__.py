"""Runs a pytest or unittest suite in this process."""
