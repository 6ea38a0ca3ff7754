"""Screenshots of the Design tab: a sweep, and tolerances."""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication
from window import IMAGES, settle

from linkwork import load
from linkwork.design.parameters import change_parameter
from linkwork_app.application import Program
from linkwork_app.window.recovery import Origin
from linkwork_resources import example


def main():
    os.environ["QT_SCALE_FACTOR"] = "1.5"
    application = QApplication(["linkwork", "-platform", "offscreen"])
    leg = loose = load(example("jansen"))
    for name in leg.parameters:
        loose = change_parameter(loose, name, tolerance=0.3)
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder))
        program.preferences.choose_theme("light")
        for page, document in (("Sweep", leg), ("Tolerances", loose)):
            window = program.add_window(document, Origin())
            window.resize(1280, 720)
            window.view.workspace.designer.open(page)
            settle(window.view.context)
            window.grab().save(str(IMAGES / f"design-{page.lower()}.png"))
        application.closeAllWindows()


if __name__ == "__main__":
    main()
