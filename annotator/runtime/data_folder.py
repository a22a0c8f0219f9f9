"""The folder that holds an installation's database, files and secret key."""

import os
import secrets
import sys
from pathlib import Path

from platformdirs import user_data_path

DATABASE_FILE = "glossator.sqlite3"
KEY_FILE = "secret-key"
# When the database had last been written to, as of the latest automatic backup.
BACKED_UP_FILE = "backed-up"


def data_folder() -> Path:
    folder = Path(os.environ.get("GLOSSATOR_DATA") or user_data_path("glossator", appauthor=False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"{folder} cannot be the data folder: {error.strerror}. Set GLOSSATOR_DATA.") from None
    return folder


def backups_folder(folder: Path) -> Path:
    return Path(os.environ.get("GLOSSATOR_BACKUPS") or folder / "backups").expanduser()


def secret_key(folder: Path) -> str:
    path = folder / KEY_FILE
    try:
        if not _key_in(path):
            from filelock import FileLock

            # Two first commands must end up with one key.
            with FileLock(folder / "setup.lock"):
                if not _key_in(path):
                    _write_key(path)
        return _key_in(path)
    except OSError as error:
        raise SystemExit(f"The secret key in {path} cannot be read or written: {error.strerror}.") from None


def _key_in(path: Path) -> str:
    """Empty if the file is missing, empty or garbled."""
    key = path.read_text(encoding="latin-1").strip() if path.exists() else ""
    return key if key.isascii() and "\0" not in key else ""


def _write_key(path: Path) -> None:
    """Public links are sealed with the key, so one that was lost is looked for in the backups."""
    from annotator.runtime.earlier_backups import find
    from corpora.files import replacing

    lost = path.exists() or path.with_name(DATABASE_FILE).exists()
    found = next(find([KEY_FILE], backups_folder(path.parent)), None) if lost else None
    with replacing(path) as out:
        out.write(found.data if found else secrets.token_urlsafe(50).encode())
    if found:
        print(f"The secret key in {path} was lost, and has been taken from {found.backup}.", file=sys.stderr)
    elif lost:
        print(
            f"The secret key in {path} was lost, so a new one has been made. Everyone must sign in again, and public "
            "links and invitations must be sent again.",
            file=sys.stderr,
        )
