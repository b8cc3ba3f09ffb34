def expand(span):
    """List the pages of a span.

    >>> expand("3..5")
    [3, 4, 5]
    """
    first, last = map(int, span.split(".."))
    if last - first > 20:
        raise ValueError("too many pages")
    return list(range(first, last + 1))
