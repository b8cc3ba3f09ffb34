"""The main module of each kind of child process."""
