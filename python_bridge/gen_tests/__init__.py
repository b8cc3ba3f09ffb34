"""gen-tests writes pytest suites for Python code. Its interface is the `gen-tests` command."""
