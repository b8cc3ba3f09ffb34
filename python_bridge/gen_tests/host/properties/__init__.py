"""Turns the laws that were found into a file of properties."""
