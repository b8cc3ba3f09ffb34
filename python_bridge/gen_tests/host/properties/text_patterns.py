"""Short regular expressions for the texts that a parameter accepted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

TOKEN = re.compile(r"[0-9]+|[A-Za-z]+|[^0-9A-Za-z]+")
STUTTER = re.compile(r"[^0-9A-Za-z]{4}")  # the search piles up signs, and nobody writes that
NUMBER = "[1-9]?[0-9]"
MOST_FORMS = 3
MOST_CHOICES = 8
LONGEST_PATTERN = 64
SHORTEST_FIXED_WIDTH = 4  # such a number is a year or a code


def _class_of(token: str) -> str:
    return "number" if token.isdigit() else "word" if token.isalpha() else "sign"


def _escaped(token: str) -> str:
    return re.sub(r"[][\\.^$*+?{}|()]", lambda found: "\\" + found[0], token)


def one_spelling_each(words: Sequence[str]) -> list[str]:
    """The search makes `Rc` and `,,` of `rc` and `,`. The first spelling is the written one."""
    found: dict[str, str] = {}
    for word in words:
        found.setdefault(re.sub(r"([,;])\1+", r"\1", word.lower()), word)
    return list(found.values())


def _column(tokens: Sequence[str]) -> str:
    if tokens[0].isdigit():
        width = len(tokens[0])
        is_padded = any(token[0] == "0" for token in tokens) and width > 1
        is_fixed = all(len(token) == width for token in tokens)
        has_width = is_fixed and (is_padded or width >= SHORTEST_FIXED_WIDTH)
        return f"[0-9]{{{width}}}" if has_width else NUMBER
    choices = sorted(map(_escaped, one_spelling_each(tokens)[:MOST_CHOICES]))
    return f"({'|'.join(choices)})" if choices[1:] else choices[0]


def forms_of(texts: Sequence[str]) -> Iterator[str]:
    """A pattern for each run of numbers, words and signs among them, the commonest first."""
    groups: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for text in dict.fromkeys(texts):
        is_plain = text.isascii() and text.isprintable() and text == text.strip()
        if is_plain and not STUTTER.search(text):
            tokens = TOKEN.findall(text)
            groups[tuple(map(_class_of, tokens))].append(tokens)
    for classes, rows in sorted(groups.items(), key=lambda group: -len(group[1])):
        # A pattern of many words is one example with its numbers changed.
        if "number" in classes and classes.count("word") <= 2 * classes.count("number"):
            yield "".join(map(_column, zip(*rows, strict=True)))


def patterns_of(texts: Sequence[str]) -> list[str]:
    """The widest first. A form may mix parts that do not go together, so each also comes alone."""
    forms = list(forms_of(texts))[:MOST_FORMS]
    unions = ["|".join(forms[:count]) for count in range(len(forms), 1, -1)]
    return [pattern for pattern in unions + forms if len(pattern) <= LONGEST_PATTERN]
