def join(first: str, /, *rest: str, separator: str = "-", **labels: int) -> str:
    text = separator.join([first, *rest])
    return f"{text}:{labels['size']}" if "size" in labels else text


def test_ready(list: int) -> bool:
    return list > 3
