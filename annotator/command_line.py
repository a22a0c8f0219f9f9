"""What to type in a new terminal to run this installation's `glossator`, which is seldom on the PATH."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest

from annotator import signin


def for_visitor(request: HttpRequest) -> str:
    """Empty unless the visitor is at this computer, since a server's paths are not for strangers."""
    if settings.SITE_URL or signin.origin_of(request) not in ("127.0.0.1", "::1"):
        return ""
    installed = shutil.which("glossator", path=sysconfig.get_path("scripts"))
    words = [installed] if installed else [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]
    if sys.platform == "win32":
        folder, command = f'set "GLOSSATOR_DATA={settings.DATA}" && ', subprocess.list2cmdline(words)
    else:
        folder, command = f"GLOSSATOR_DATA={shlex.quote(str(settings.DATA))} ", shlex.join(words)
    # A new terminal would otherwise open the usual data folder, and print a link for another installation.
    return folder + command if os.environ.get("GLOSSATOR_DATA") else command
