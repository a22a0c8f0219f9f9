"""The settings that a server changes through its environment. docs/deployment.md lists the variables."""

import json
import math
import os
import sqlite3
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from annotator.runtime.data_folder import DATABASE_FILE

# The first with RETURNING.
OLDEST_SQLITE = (3, 35)


def _need(module: str, variable: str) -> None:
    if not find_spec(module):
        raise SystemExit(f"{variable} needs the server's drivers: pip install -r requirements-server.txt")


def number(variable: str, default: float) -> float:
    try:
        if 0 < (value := float(os.environ.get(variable) or default)) < math.inf:
            return value
    except ValueError:
        pass
    raise SystemExit(f"{variable} must be a positive number, such as {default}.")


def site_url() -> str:
    url = os.environ.get("GLOSSATOR_URL", "").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise SystemExit("GLOSSATOR_URL must be an address without a path, such as https://glossator.example.edu")
    return url


def database(folder: Path) -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        import dj_database_url

        if not url.startswith(("postgres://", "postgresql://")):
            raise SystemExit("DATABASE_URL must begin with postgresql://. Unset it to use the embedded database.")
        _need("psycopg", "DATABASE_URL")
        try:
            server: dict[str, Any] = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
        except ValueError:
            raise SystemExit("DATABASE_URL cannot be read. Percent-encode any signs in its password.") from None
        return server | {"OPTIONS": {"connect_timeout": 5, **server.get("OPTIONS", {})}}
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise SystemExit(
            f"Glossator needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Use a Python from python.org or from uv, or set DATABASE_URL for PostgreSQL."
        )
    return {
        "ENGINE": "annotator.runtime.embedded",
        "NAME": folder / DATABASE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction fails at once, whatever the timeout, when it has to become a writer.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # FULL puts each commit on disk before it is acknowledged. On macOS that takes `fullfsync` too.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
            "PRAGMA mmap_size=268435456; PRAGMA journal_size_limit=67108864",
        },
    }


def broker_url() -> str:
    """Empty for the embedded broker."""
    url = os.environ.get("CELERY_BROKER_URL", "")
    if url.startswith("redis"):
        _need("redis", "CELERY_BROKER_URL")
    return url


def storage() -> dict[str, Any]:
    try:
        return json.loads(os.environ.get("GLOSSATOR_STORAGE") or '{"BACKEND": "corpora.files.DurableStorage"}')
    except ValueError:
        raise SystemExit('GLOSSATOR_STORAGE must be JSON, such as {"BACKEND": "…", "OPTIONS": {}}') from None
