"""The `gen-tests` command. Exit statuses are chosen here."""

import sys

from gen_tests.errors import ExitStatus, UserError


def main(words: list[str] | None = None) -> int:
    try:
        if sys.platform != "linux":
            raise UserError(
                "gen-tests needs Linux for its sandbox. Use a Linux container or WSL 2."
            )
        from gen_tests.command import run_command

        return run_command(sys.argv[1:] if words is None else words)
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return ExitStatus.INTERRUPTED
