import subprocess
import sys

import pytest
from msgspec.structs import replace

from linkwork import load, save
from linkwork_app.window.recovery import Origin, RecoveryCopy
from linkwork_resources import example
from tests.app.driver import Driver, wait_until


@pytest.mark.parametrize("moment", ["mid-edit", "mid-save"])
def test_the_work_of_two_windows_survives_a_kill(program, tmp_path, pytestconfig, moment):
    path, home = tmp_path / "wiper.linkwork", program.preferences.folder
    save(load(example("four-bar")), path)
    before = path.read_bytes()
    command = [sys.executable, "-m", "tests.app.window.victim", home, path, moment]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE) as victim:
        try:
            assert victim.stdout.readline().strip() == b"ready"
            assert not list(RecoveryCopy.abandoned(home / "unsaved")), "its process is still alive"
        finally:
            victim.kill()
    assert path.read_bytes() == before

    Driver(program.start(None)).answer("Recover", "Recover")
    program.offer_unsaved_work()
    windows = {window.view.context.editor.document.title: window for window in program.windows}
    assert sorted(windows) == ["first", "second"]
    assert all(window.document_file.unsaved for window in program.windows)
    assert windows["first"].document_file.save()
    assert load(path) == replace(load(example("four-bar")), title="first")


@pytest.mark.parametrize(("answer", "left"), [("Discard", 0), ("Ask next time", 1)])
def test_work_that_is_not_recovered_goes_only_if_discarded(program, answer, left):
    home = program.preferences.folder / "unsaved"
    copy = RecoveryCopy(home)
    copy.keep(load(example("jansen")), Origin("leg"))
    copy.close()
    asked = Driver(program.start(None)).answer(answer)
    program.offer_unsaved_work()
    assert "leg" in asked[0]
    assert len(list(home.iterdir())) == left


def test_a_window_closed_properly_leaves_nothing_behind(open_window, program):
    user = open_window("four-bar")
    user.context.editor.commit("Retitle", replace(user.document, title="changed"))
    wait_until(user.window.document_file.recovery_copy.file.exists)
    user.answer("Discard")
    user.window.close()
    assert not list((program.preferences.folder / "unsaved").iterdir())
