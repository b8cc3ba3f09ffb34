"""Prints docs/options.md from the list in engine/options/options.def. `./dev format` saves it."""

import itertools

from gen_tests import _native

INTRODUCTION = """\
# Options

`gen-tests --help-all` prints the same list. A switch is turned off by `--no-NAME`, and a list takes
its flag once for each item. Each option is also a key, with `-` or `_`, in
[a file](usage.md#options-in-files). The other commands have their own `--help`.
"""
TITLES = {"ci": "CI", "mosa": "MOSA and DynaMOSA", "mio": "MIO", "fd-random": "FD-random"}


def shown(default: object) -> str:
    if isinstance(default, bool):
        return "on" if default else "off"
    if isinstance(default, float):
        return f"{default:.3g}"
    return "" if default == [] else str(default)


def main() -> None:
    print(INTRODUCTION, end="")
    for group, options in itertools.groupby(_native.Options().describe(), lambda o: o[1]):
        print(f"\n## {TITLES.get(group, group.capitalize())}\n")
        print("| Flag | Default | Meaning |\n|---|---|---|")
        for name, _, text, default in options:
            print(f"| `--{name.replace('_', '-')}` | {shown(default)} | {text} |")


if __name__ == "__main__":
    main()
