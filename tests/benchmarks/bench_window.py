"""How soon the first window shows its mechanism, beside the bare import of the libraries.

Each is a new process, timed from its start. With no display the window is drawn off the screen.
A first, untimed run compiles the bytecode, as installing does.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 7
BARE = "import PySide6.QtWidgets, pyqtgraph, scipy.linalg, os; os._exit(0)"
WINDOW = """
import os
from linkwork_app.cli.verbs import quicken_imports
quicken_imports()  # main does this before its own imports, which the next lines bring forward
from linkwork_app.cli import main
from linkwork_app.window.canvas import Canvas

def paint_and_leave(canvas, painter, paint=Canvas.paint):
    paint(canvas, painter)
    if canvas.context.scene:
        os._exit(0)

Canvas.paint = paint_and_leave
main()
"""


def seconds(program, environment):
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", program], env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_DATA_HOME": folder, "PYTHONPYCACHEPREFIX": folder}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(environment):
            environment["QT_QPA_PLATFORM"] = "offscreen"
        pairs = [[seconds(each, environment) for each in (BARE, WINDOW)] for _ in range(RUNS + 1)]
    bare, window = map(statistics.median, zip(*pairs[1:], strict=True))
    print(f"import of PySide6, pyqtgraph and scipy.linalg: {bare:.2f} s (median of {RUNS})")
    print(f"first window, solved and painted: {window:.2f} s, {window / bare:.2f} times as long")


if __name__ == "__main__":
    main()
