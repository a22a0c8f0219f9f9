"""Reading files that were put aside, and saying so when one has gone."""

from corpora import files
from corpora.errors import Refused
from corpora.formats.edition import File


def fetch_upload(name: str, stored: str) -> File:
    """One that waits for a job."""
    return _fetch(name, stored, f"{name}: the uploaded file is no longer kept. Upload it again.")


def fetch_source(name: str, stored: str) -> File:
    """One that a document came from."""
    missing = f"The file “{name}” is missing from Glossator’s data folder."
    return _fetch(name, stored, f"{missing} Bring it back from a backup, or upload it again as a corrected file.")


def _fetch(name: str, stored: str, if_gone: str) -> File:
    try:
        return File(name, files.fetch(stored))
    except FileNotFoundError:
        raise Refused(if_gone) from None
