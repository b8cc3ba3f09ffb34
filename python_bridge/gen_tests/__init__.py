"""gen-tests writes pytest suites for Python code. `generate` does what the command does."""

TYPE_CHECKING = False  # `typing` is slow to load
if TYPE_CHECKING:
    from gen_tests.api import Error, Finding, ModuleReport, Report, generate

__all__ = ["Error", "Finding", "ModuleReport", "Report", "generate"]


def __getattr__(name: str) -> object:
    # Every child process imports this package, and none of them needs the API.
    if name not in __all__:
        raise AttributeError(f"module 'gen_tests' has no attribute '{name}'")
    from gen_tests import api

    return getattr(api, name)
