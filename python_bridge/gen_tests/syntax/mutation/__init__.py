"""Finds the mutants of a module in its syntax tree. Nothing here runs the code."""
