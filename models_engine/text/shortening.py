"""Cutting a text short, at a space if one is near, and never between a letter and its marks."""

import regex

_GRAPHEME = regex.compile(r"\X")


def shorten(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    cut = text.rfind(" ", length // 2, length)
    return (text[:cut].rstrip(",;:") if cut > 0 else "".join(_GRAPHEME.findall(text[: length + 1])[:-1])) + "…"


def tail(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    cut = text.find(" ", -length, -length // 2)
    return text[cut + 1 :] if cut > 0 else "".join(_GRAPHEME.findall(text[-length - 1 :])[1:])
