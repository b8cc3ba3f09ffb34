"""A written suite must fail when a typical fix is taken back."""

LABELS = """\
import re

SHORT_FORMS = []

def _shorten(pattern, short):
    SHORT_FORMS.append((pattern, short))

_shorten(r"(?i)\\bstreet$", "St")
_shorten(r"(?i)\\bcrescent$", "Cres")
_shorten(r"(?i)\\bparade$", "Pde")

def abbreviate(address: str) -> str:
    for pattern, short in SHORT_FORMS:
        address = re.sub(pattern, short, address)
    return address

def floor_name(level: int | None = None) -> str:
    return "" if level is None else f"floor {level}"

def stamp(lines: list[str]) -> list[str]:
    stamped = []
    for line in lines:
        stamped.append(line + "!")
    return stamped

def pad(text: str, filler: str = "-") -> str:
    return text.ljust(4, filler)

def short(amount: int) -> str:
    sign = "-" if amount < 0 else ""
    if abs(amount) < 1000:
        return sign + str(abs(amount))
    return sign + f"{abs(amount) // 1000}k"
"""
FAULTS = [
    ('_shorten(r"(?i)\\bcrescent$", "Cres")\n', ""),
    ("level is None", "not level"),
    ("    return stamped", "        return stamped\n    return []"),
    ("4, filler", '4, "-"'),
    ('sign + f"', 'f"'),
]


def test_suite_catches_forgotten_cases(project):
    project.generate_for(LABELS)
    for fixed, faulty in FAULTS:
        project.write("subject.py", LABELS.replace(fixed, faulty))
        assert project.pytest().returncode == 1, faulty
