"""Screenshots of the window, in both themes, and of the gallery."""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from linkwork import load
from linkwork_app.application import Program
from linkwork_app.window.gallery import Gallery
from linkwork_app.window.recovery import Origin
from linkwork_resources import example

IMAGES = Path(__file__).parents[1] / "images"
SHOTS = (
    ("window-linkage", "jansen", "light", "Measures"),
    ("window-dark", "six-assembly-triad", "dark", "Structure"),
    ("window-vibration", "subway-car", "light", "Measures"),
)


def settle(worker):
    """Until the solving is done, and the panels have caught up."""
    quiet = 0
    while quiet < 40:
        quiet = 0 if worker.busy else quiet + 1
        QApplication.processEvents()
        time.sleep(0.01)


def main():
    os.environ["QT_SCALE_FACTOR"] = "1.5"
    application = QApplication(["linkwork", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder))
        for name, source, theme, tab in SHOTS:
            program.preferences.choose_theme(theme)
            window = program.add_window(load(example(source)), Origin())
            window.resize(1360, 850)
            window.view.plots.parent().parent().setSizes([530, 210])
            context = window.view.context
            settle(context.worker)
            window.view.panel.open(tab)
            context.playback.seek(0.18 * context.playback.timeline.end)
            context.playback.set_rate(1e-9)
            context.playback.play()
            settle(context.worker)
            context.playback.set_rate(None)
            window.grab().save(str(IMAGES / f"{name}.png"))
            context.playback.pause()
        gallery = Gallery(window)
        gallery.open()
        settle(gallery.worker)
        gallery.grab().save(str(IMAGES / "window-gallery.png"))
        gallery.reject()
        application.closeAllWindows()


if __name__ == "__main__":
    main()
