"""Draws docs/images/making-sheet.png: Jansen's leg on its sheet."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from linkwork import load, sheets, stack
from linkwork.formats.making.svg import svg_bytes
from linkwork.model.making import Making
from linkwork_resources import example

application = QGuiApplication([])
(sheet,) = sheets(stack(replace(load(example("jansen")), making=Making(sheet=(210, 75)))))
image = QImage(1050, 375, QImage.Format.Format_RGB32)
image.fill("white")
with QPainter(image) as painter:
    QSvgRenderer(svg_bytes(sheet, stroke=0.25)).render(painter)
image.save(str(Path(__file__).parents[1] / "images" / "making-sheet.png"))
