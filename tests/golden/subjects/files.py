from pathlib import Path

JOURNAL = Path.home() / ".journal"


def width(path: str) -> int:
    with open(path) as file:
        return max((len(line) for line in file), default=0)


def note(text: str) -> Path:
    if JOURNAL.exists():
        JOURNAL.rename("journal.old")
    JOURNAL.write_text(text.upper())
    return JOURNAL


def motto() -> str:
    try:
        with open("/etc/example-app/motto") as file:
            return file.read().strip()
    except FileNotFoundError:
        return "none"
