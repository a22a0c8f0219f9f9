"""Offsets as other programs count them."""

import re
from bisect import bisect_left
from collections.abc import Callable

# Java and JavaScript count these twice.
BEYOND_UTF16 = "\U00010000-\U0010ffff"


def from_doubled(text: str, doubled: str, first: int = 0) -> Callable[[int], int]:
    """Converts offsets that begin at `first` and count twice each character of the class `doubled`."""
    places = [match.start() + count for count, match in enumerate(re.finditer(f"[{doubled}]", text))]
    return lambda offset: offset - first - bisect_left(places, offset - first)
