"""The pictures of the Make tab and of an assembly drawing in docs/making.md."""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication
from window import IMAGES, settle

from linkwork import load
from linkwork_app.application import Program
from linkwork_app.export.framing import Framing
from linkwork_app.export.settings import Size
from linkwork_app.scene.look import Look
from linkwork_app.window.recovery import Origin
from linkwork_resources import example

if __name__ == "__main__":
    os.environ["QT_SCALE_FACTOR"] = "1.25"
    application = QApplication(["linkwork", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder))
        program.preferences.choose_theme("light")
        window = program.add_window(load(example("jansen")), Origin())
        window.resize(1280, 720)
        context, maker = window.view.context, window.view.workspace.maker
        maker.command().run()
        settle(context)
        window.grab().save(str(IMAGES / "making-tab.png"))
        maker.stacker.explode(True)
        settle(context)
        drawing = Framing(context.scene, (), Look(grid=False), Size(1600, 720))
        drawing.image(0.0).save(str(IMAGES / "making-exploded.png"))
        application.closeAllWindows()
