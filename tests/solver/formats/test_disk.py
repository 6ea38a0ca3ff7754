import os
import subprocess
import sys
import time

import pytest

from linkwork import LinkworkError
from linkwork.formats.disk import replacing


def test_a_save_clears_drafts_without_a_lock_only_once_they_are_old(tmp_path):
    days = {".linkwork-0123456789ab": 2, ".linkwork-ba9876543210": 0.5, ".linkwork-my-own-notes": 2}
    for name, age in days.items():
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (time.time() - age * 86_400,) * 2)
    (tmp_path / ".linkwork-0123456789ab.gif").touch()
    os.utime(tmp_path / ".linkwork-0123456789ab.gif", (0, 0))
    with replacing(tmp_path / "a.txt"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"a.txt", *list(days)[1:]}


def test_a_save_clears_the_draft_of_a_killed_program_and_not_of_a_living_one(tmp_path):
    script = (
        "from linkwork.formats.disk import replacing\n"
        "with replacing('b.txt'): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as other:
        other.stdout.readline()
        with replacing(tmp_path / "a.txt"):
            pass
        assert len(list(tmp_path.glob(".linkwork-*/draft"))) == 1
        other.kill()
    with replacing(tmp_path / "a.txt"):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_a_read_only_folder_is_named_as_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path)  # even for root
    with pytest.raises(LinkworkError, match="folder is read-only"), replacing(tmp_path / "a.txt"):
        pass
