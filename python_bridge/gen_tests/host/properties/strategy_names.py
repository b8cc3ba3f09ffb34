"""Names for the strategies that a file of properties shares."""

from collections.abc import Iterator

from gen_tests.model.domains import Domain, kinds_in, parts_of
from gen_tests.syntax.words import snake_case

NOUNS = {"json": "json_value", "dictionaries": "dict", "sampled": "choice", "regex": "text"}
SAY_NOTHING = ("other", "value", "third")


def _noun(variable: str, domain: Domain) -> str:
    kind, noun = domain[0], variable.strip("_")
    if kind == "builds":
        return snake_case(domain[1].text)
    if kind == "array":
        return "matrice" if domain[2][1:] else "vector"
    if kind in ("json", "dictionaries", "timedeltas", "dates", "datetimes") or noun in SAY_NOTHING:
        return NOUNS.get(kind, kind.removesuffix("s"))
    return noun


def _traits(domain: Domain) -> Iterator[str]:
    """What may set it apart from another strategy for the same thing."""
    match domain:
        case ["integers", 1, _]:
            yield "positive"
        case ["integers", int(), int()]:
            yield "small"
        case ["text", alphabet, _] if alphabet:
            yield "plain"
        case ["regex", _]:
            yield "plain"
        case ["array", *_, diagonal] if diagonal:
            yield "invertible"
        case ["dictionaries", [_, values]] if kinds_in(values) & {"json", "lists"}:
            yield "nested"
    for part in parts_of(domain):
        yield from _traits(part)


def titles(variable: str, domain: Domain, widest: Domain) -> Iterator[str]:
    """The best first. `widest` is the widest domain in the file that has the same noun."""
    noun = _noun(variable, domain)
    plural = noun + "s" * (not noun.endswith("s"))
    traits = [trait for trait in _traits(domain) if trait not in _traits(widest)]
    if not traits:
        yield plural.upper()
    if domain[0] == "regex":
        yield f"{noun}_texts".upper()
    for word in (*traits, *_traits(domain), "simple", "other"):
        yield f"{word}_{plural}".upper()


def widest_like(variable: str, domain: Domain, uses: list[tuple[str, Domain]]) -> Domain:
    alike = [use[1] for use in uses if _noun(*use) == _noun(variable, domain)]
    return min(alike, key=lambda other: len(set(_traits(other))))
