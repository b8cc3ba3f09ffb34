"""Finds properties by experiment, and writes them for Hypothesis."""
