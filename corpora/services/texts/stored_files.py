"""Reading uploads and files that were put aside, and saying so when one is too large or has gone."""

from django.core.files.uploadedfile import UploadedFile

from corpora import files
from corpora.errors import Refused
from corpora.formats.common.limits import MAX_FILE_BYTES
from corpora.formats.edition import File


class TooLarge(Refused):
    pass


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"{name}: the file has {size >> 20} MB, and the limit is {MAX_FILE_BYTES >> 20} MB")


def read_upload(upload: UploadedFile) -> bytes:
    check_size(upload.name or "upload", upload.size or 0)
    return upload.read()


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
