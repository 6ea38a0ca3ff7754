import subprocess
import sys

import pytest
from msgspec.structs import replace

from linkwork import load, save
from linkwork_app.window.recovery import Origin, Spare
from linkwork_resources import example
from tests.app.driver import Driver, wait_until


@pytest.mark.parametrize("moment", ["mid-edit", "mid-save"])
def test_the_work_of_two_windows_survives_a_kill(desk, tmp_path, pytestconfig, moment):
    path, home = tmp_path / "wiper.linkwork", desk.preferences.folder
    save(load(example("four-bar")), path)
    before = path.read_bytes()
    command = [sys.executable, "-m", "tests.app.window.victim", home, path, moment]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE) as victim:
        try:
            assert victim.stdout.readline().strip() == b"ready"
            assert not list(Spare.abandoned(home / "unsaved")), "its process is still alive"
        finally:
            victim.kill()
    assert path.read_bytes() == before

    Driver(desk.start(None)).answer("Recover", "Recover")
    desk.offer_unsaved_work()
    windows = {window.view.context.editor.document.title: window for window in desk.windows}
    assert sorted(windows) == ["first", "second"]
    assert all(window.document_file.unsaved for window in desk.windows)
    assert windows["first"].document_file.save()
    assert load(path) == replace(load(example("four-bar")), title="first")


@pytest.mark.parametrize(("answer", "left"), [("Discard", 0), ("Ask next time", 1)])
def test_work_that_is_not_recovered_goes_only_if_discarded(desk, answer, left):
    home = desk.preferences.folder / "unsaved"
    spare = Spare(home)
    spare.keep(load(example("jansen")), Origin("leg"))
    spare.close()
    asked = Driver(desk.start(None)).answer(answer)
    desk.offer_unsaved_work()
    assert "leg" in asked[0]
    assert len(list(home.iterdir())) == left


def test_a_window_closed_properly_leaves_nothing_behind(open_window, desk):
    user = open_window("four-bar")
    user.context.editor.commit("Retitle", replace(user.document, title="changed"))
    wait_until(user.window.document_file.spare.file.exists)
    user.answer("Discard")
    user.window.close()
    assert not list((desk.preferences.folder / "unsaved").iterdir())
