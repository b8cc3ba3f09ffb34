import os
import sys
import warnings

SITE = os.environ["SHOP_SITE"]


def main() -> None:
    if os.getenv("QUIET") == "1":
        warnings.warn("nothing is shown", UserWarning, stacklevel=1)
    elif sys.argv[1:] == ["--stop"]:
        sys.exit(3)
    else:
        print(SITE, "greets", input())
