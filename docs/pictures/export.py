"""Draws docs/images/export.png: the export dialog, set for a GIF with plots."""

from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from linkwork import load
from linkwork_app.export.dialog import ExportDialog
from linkwork_app.export.settings import Format
from linkwork_app.kinds import workspace_for
from linkwork_app.scene.look import LIGHT
from linkwork_app.widgets.style import apply_theme
from linkwork_resources import example

application = QApplication([])
apply_theme(application, LIGHT)
context = workspace_for(load(example("jansen"))).context
while context.busy:
    application.processEvents()
window = QWidget()
dialog = ExportDialog(window, context, context.scene, context.folder)
dialog.destination.field.setText("Jansen's leg")
dialog.choices.choose(Format.GIF)
dialog.form.field("Plots").click()
dialog.show()
dialog.preview.worker.wait(10)
application.processEvents()
dialog.grab().save(str(Path(__file__).parents[1] / "images" / "export.png"))
dialog.reject()
