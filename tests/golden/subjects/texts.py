def initials(name: str) -> str:
    return "".join(word[0].upper() + "." for word in name.split())


def setting(line: str) -> tuple[str, str] | None:
    if line.startswith("#") or "=" not in line:
        return None
    key, _, value = line.partition("=")
    return key.strip().lower(), value.strip()


def banner(title: str) -> str:
    return "\n".join(["=" * 200, title.center(200), "=" * 200])
