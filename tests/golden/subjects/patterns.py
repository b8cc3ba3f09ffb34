import re

PLATE = re.compile(r"([A-Z]{2})-(\d{3})")


def region_of(plate: str) -> str:
    found = PLATE.fullmatch(plate)
    if not found:
        raise ValueError(f"bad plate (want AB-123): {plate!r}")
    return "capital" if found[1] == "KA" else "province"
