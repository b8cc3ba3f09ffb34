"""Rewrites a syntax tree so that it reports goals and branch distances to the probes."""
