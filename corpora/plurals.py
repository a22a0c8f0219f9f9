"""Numbers of things, for the sentences that scholars read."""


def counted(number: int, one: str, several: str = "") -> str:
    """Such as "1 entry" and "2,000 entries". Without `several`, the plural adds an s."""
    return f"{number:,} {one if number == 1 else several or one + 's'}"
