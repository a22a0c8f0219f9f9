"""Lists that are typed into one field: keywords, synonyms and forms."""

import re
from collections.abc import Iterable

from models_engine.text.tokens import is_blank

# With those of Chinese and Arabic, and the Greek question mark, which looks like a semicolon.
_SEPARATORS = r",;|\r\n\uff0c\uff1b\u3001\u060c\u061b\u037e"
_ITEM = re.compile(rf'\s*(?:(?:"((?:[^"]|"")*)"|“([^”]*)”)\s*(?![^{_SEPARATORS}])|([^{_SEPARATORS}]+))')
_NEEDS_QUOTES = re.compile(rf'^["“]|[{_SEPARATORS}]')


def split(typed: str) -> list[str]:
    """Commas, semicolons and new lines all part it, except inside quotation marks."""
    items = (quoted.replace('""', '"') or curly or bare for quoted, curly, bare in _ITEM.findall(typed))
    return [" ".join(item.split()) for item in items if not is_blank(item)]


def join(items: Iterable[str]) -> str:
    """So that `split` gives the same items, and a phrase does not look like a list."""
    return ", ".join('"' + item.replace('"', '""') + '"' if _NEEDS_QUOTES.search(item) else item for item in items)
