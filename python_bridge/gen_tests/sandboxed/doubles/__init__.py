"""Doubles: a spec, and a table from access paths to answers that the search fills."""
