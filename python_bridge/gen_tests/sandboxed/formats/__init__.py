"""Structured input: trees that follow what the code looks up, rendered in the format it reads."""
