"""Backups of an embedded installation, asked for and automatic."""

import os
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.faults.conftest import EMBEDDED, sql
from tests.live import Site


def in_shell(site, script):
    return site.run("shell", "-v0", "-c", f"from annotator.runtime.backups import automatic\n{script}").stdout.split()


def lose_a_source(site):
    lost = next((site.folder / "data/files/sources").iterdir())
    lost.unlink()
    return lost


def test_a_damaged_backup_changes_nothing(laptop):
    laptop.run("backup", path := laptop.folder / "all.zip")
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)
    assert "damaged or cut short" in laptop.run("restore", path, "--replace", check=False).stderr
    assert sql(laptop, "SELECT count(*) FROM corpora_document") == [(3,)]


def test_a_backup_says_which_uploads_are_missing_and_so_does_restoring_it(laptop):
    lose_a_source(laptop)
    done = laptop.run("backup", path := laptop.folder / "all.zip", check=False)
    assert done.returncode == 1 and "is incomplete: the data folder has lost 1 uploaded file (ode.txt)" in done.stderr
    elsewhere = Site(laptop.folder / "elsewhere", **EMBEDDED)
    assert "had lost 1 uploaded file (ode.txt)" in elsewhere.run("restore", path).stderr
    assert sql(elsewhere, "SELECT count(*) FROM corpora_document") == [(3,)]


def test_a_lost_upload_is_carried_over_from_an_earlier_backup(laptop):
    laptop.run("backup")
    lost = lose_a_source(laptop)
    done = laptop.run("backup", path := laptop.folder / "all.zip")
    assert "has lost 1 uploaded file (ode.txt)" in done.stderr
    with ZipFile(path) as backup:
        assert backup.read(f"files/sources/{lost.name}") == b"Exegi monumentum"


def test_a_backup_puts_nothing_on_the_data_disk_and_leaves_only_itself(laptop):
    data, stick = laptop.folder / "data", laptop.folder / "stick"
    stick.mkdir()
    # As a running server does, this keeps SQLite's own two files in place.
    with closing(sqlite3.connect(data / "glossator.sqlite3")) as server:
        server.execute("SELECT count(*) FROM corpora_document").fetchall()
        before = data.stat().st_mtime_ns
        laptop.run("backup", stick)
        assert data.stat().st_mtime_ns == before
    assert [path.suffix for path in stick.iterdir()] == [".zip"]


@pytest.mark.parametrize("culprit", ["database", "destination"])
def test_a_backup_that_fails_blames_what_failed(laptop, culprit):
    path = laptop.folder / ("all.zip" if culprit == "database" else "absent/all.zip")
    if culprit == "database":
        with (laptop.folder / "data/glossator.sqlite3").open("r+b") as database:
            database.seek(-8192, 2)
            database.write(b"\xff" * 8192)
    (line,) = laptop.run("backup", path, check=False).stderr.splitlines()
    assert line.removeprefix("CommandError: ").startswith("The database" if culprit == "database" else f"{path}: ")
    assert not path.exists()


def test_there_is_one_backup_a_day_for_a_week_whatever_the_broker_does(laptop):
    (backups := laptop.folder / "data/backups").mkdir()
    for day in range(1, 9):
        (backups / f"daily-2020-01-0{day}.zip").touch()
    (laptop.folder / "data/broker.sqlite3").write_bytes(b"ruined" * 1000)
    script = """
from django.db import connection
from annotator.runtime import housekeeping
housekeeping.keep_house()
automatic.when_due()
automatic.when_due()
print(*connection.cursor().execute("PRAGMA synchronous").fetchone())
"""
    # 2 is FULL: each commit is on disk before it returns.
    assert in_shell(laptop, script) == ["2"]
    *old, today = sorted(backups.iterdir())
    assert [path.name for path in old] == [f"daily-2020-01-0{day}.zip" for day in range(3, 9)]
    assert today.stat().st_size


def test_new_work_is_backed_up_once_when_it_has_paused_or_at_shutdown(laptop):
    script = """
import time
from django.conf import settings
from corpora.models import Corpus

def backups_made_by(step):
    step()
    made = list(settings.BACKUPS.glob("after-work-*.zip"))
    print(len(made))
    for path in made:
        path.unlink()

def work(name):
    time.sleep(0.02)
    Corpus.objects.update(name=name)

automatic.when_due()
work("Morning")
backups_made_by(automatic.when_due)
automatic.PAUSE_SECONDS = -1
backups_made_by(automatic.when_due)
backups_made_by(automatic.when_due)
backups_made_by(automatic.at_shutdown)
automatic.PAUSE_SECONDS = 300
work("Evening")
backups_made_by(automatic.at_shutdown)
"""
    assert in_shell(laptop, script) == ["0", "1", "0", "0", "1"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_process_that_was_forked_after_a_write_can_write(laptop):
    script = """
import os
from django.db import connection
from corpora.models import User
User.objects.create_user("parent")
connection.close()
if not os.fork():
    User.objects.create_user("child")
    os._exit(0)
os.wait()
print(User.objects.filter(username="child").count())
"""
    assert in_shell(laptop, script) == ["1"]
