"""Builds the catalog: what can be called, and what each parameter is likely to accept."""
