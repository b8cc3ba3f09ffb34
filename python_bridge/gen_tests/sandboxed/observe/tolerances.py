"""How closely an array of floats is expected. `engine/writing/literal.cpp` does single ones."""

import math
from typing import Any

LARGE = 1e6  # the fraction of a timestamp is no rounding error
# Beside the largest member, those between these shares are what is left when numbers cancel.
RESIDUES = 1e-18, 1e-13


def rounded_array(array: Any, numpy: Any) -> tuple[Any, str]:
    """The values to write, and the further arguments of `assert_allclose`."""
    values = array.ravel().tolist()
    sizes = [abs(value) for value in values if math.isfinite(value)]
    largest = max(sizes, default=0)
    digits, relative = (15, "1e-13") if LARGE <= largest < 2**53 else (11, "1e-9")
    if array.dtype.itemsize < 8:
        digits, relative = 7, "1e-5"
    low, high = (share * largest for share in RESIDUES)
    tidy = [0.0 if low < abs(v) < high else float(f"{v:.{digits}g}") for v in values]
    absolute = ""
    if 0 in tidy and largest and not any(0 < size <= low for size in sizes):
        absolute = f", atol=1e{math.floor(math.log10(largest)) - 12}"
    return numpy.reshape(tidy, array.shape), f", rtol={relative}{absolute}"
