"""The confined processes that import and run the code under test."""
