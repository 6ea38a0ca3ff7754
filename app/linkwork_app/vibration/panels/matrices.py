"""A window with M, C, K and the frequency matrix, as text that is ready to paste."""

from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPlainTextEdit, QVBoxLayout

from linkwork.arrays import Floats
from linkwork.model.vibration import Vibration
from linkwork.vibration import Model
from linkwork_app.editing.command import Command
from linkwork_app.vibration.controller import VibrationController
from linkwork_app.widgets.controls import Segments, button, label
from linkwork_app.widgets.dialogs import document_window

# What goes before the matrix, between two numbers, between two rows, and after it.
NOTATIONS = {
    "Spreadsheet": ("{}\n", "\t", "\n", "\n"),
    "Python": ("{} = [\n    [", ", ", "],\n    [", "],\n]\n"),
    "MATLAB": ("{} = [\n    ", " ", "\n    ", "\n];\n"),
}
MOST_SHOWN = 200_000  # characters; the clipboard gets them all


def matrices_of(document: Vibration) -> dict[str, Floats]:
    """M, C and K, and the frequency matrix if there is one."""
    model = Model(document)
    system = model.system
    matrices = {"M": system.mass, "C": system.damping, "K": system.stiffness}
    if all(mass.mass for mass in document.masses.values()):
        matrices["Omega"] = model.frequency_matrix()
    return matrices


def _written(name: str, matrix: Floats, notation: str) -> str:
    opening, across, down, closing = NOTATIONS[notation]
    rows = ([repr(value + 0.0).removesuffix(".0") for value in row] for row in matrix.tolist())
    return opening.format(name) + down.join(map(across.join, rows)) + closing


def command(controller: VibrationController) -> Command:
    def obstacle() -> str:
        return "" if controller.document.masses else "There is no mass yet."

    def show() -> None:
        document = controller.document
        matrices = controller.context.edits.result_of(partial(matrices_of, document))
        MatricesDialog(document, matrices).open()

    return Command("Matrices M, C and K…", show, "Simulate", ("K",), "table", "results", obstacle)


class MatricesDialog(QDialog):
    def __init__(self, document: Vibration, matrices: dict[str, Floats]) -> None:
        super().__init__(document_window())
        self._matrices, self._text = matrices, ""
        self.setWindowTitle("Matrices")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 500)
        names, terms = document.outputs[: len(matrices["M"])], document.terms
        order = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
        about = (
            f"Rows and columns: {order}.\nM is in {terms.mass_unit}, C in "
            f"{terms.damping_unit} and K in {terms.stiffness_unit}"
            + ", with a metre more for each pitch" * (len(names) > len(document.masses))
            + ". Omega is the frequency matrix, in rad/s."
        )
        self.notations = Segments()
        self.notations.show_options([(name, name) for name in NOTATIONS], "Spreadsheet")
        self.notations.chosen.connect(self._write)
        self.view = QPlainTextEdit()
        self.view.setReadOnly(True)
        self.view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.view.setTabStopDistance(22 * self.view.fontMetrics().horizontalAdvance("0"))
        self.copy = button("Copy", self._copy, "copy", primary=True)
        foot = QHBoxLayout()
        foot.addWidget(self.notations)
        foot.addStretch()
        foot.addWidget(button("Close", self.accept))
        foot.addWidget(self.copy)
        column = QVBoxLayout(self)
        column.addWidget(label(about, "muted", wrap=True))
        column.addWidget(self.view)
        column.addLayout(foot)
        self._write("Spreadsheet")

    @Slot(object)
    def _write(self, notation: str) -> None:
        self._text = "\n".join(_written(*each, notation) for each in self._matrices.items())
        cut = "…\n(Copy takes all of it.)" if len(self._text) > MOST_SHOWN else ""
        self.view.setPlainText(self._text[:MOST_SHOWN] + cut)
        self.copy.setText("Copy")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text)
        self.copy.setText("Copied")
