"""A process for test_recovery.py to kill: two windows with unsaved work, mid-drag or mid-save."""

import os
import sys
import time
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from linkwork.model.vibration import Vibration
from linkwork_app.application import Program
from linkwork_app.window.recovery import Origin
from tests.app.driver import wait_until


def hang(*_):
    print("ready", flush=True)
    time.sleep(300)


if __name__ == "__main__":
    folder, path, moment = sys.argv[1:]
    application = QApplication([])
    program = Program(Path(folder))
    first, second = program.start(Path(path)), program.add_window(Vibration(), Origin())
    for window, title in ((first, "first"), (second, "second")):
        editor = window.view.context.editor
        editor.commit("Retitle", replace(editor.document, title=title))
    wait_until(
        lambda: (
            first.document_file.recovery_copy.file.exists()
            and second.document_file.recovery_copy.file.exists()
        )
    )
    if moment == "mid-save":
        os.fsync = hang
        first.document_file.save()
    editor = first.view.context.editor
    editor.preview(replace(editor.document, title="half done"))
    hang()
