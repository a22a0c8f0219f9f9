"""Naming something whose name may be taken."""

from collections.abc import Callable
from itertools import count


def free_name(wanted: str, is_taken: Callable[[str], bool], ending: str = "") -> str:
    """The name itself, or else with "-2", "-3" and so on before its ending."""
    names = (wanted + (f"-{copy}" if copy > 1 else "") + ending for copy in count(1))
    return next(name for name in names if not is_taken(name))
