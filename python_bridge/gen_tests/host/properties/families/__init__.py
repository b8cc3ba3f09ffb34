"""Candidate properties, by family. Each is proposed from kinds of value, never from names."""
