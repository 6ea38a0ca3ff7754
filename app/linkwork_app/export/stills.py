"""One picture: PNG, JPEG, SVG or PDF."""

import re
from pathlib import Path

from PIL import Image, PngImagePlugin
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFontInfo, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from linkwork.formats.disk import replacing
from linkwork_app.export.framing import Framing
from linkwork_app.export.settings import Format
from linkwork_app.scene.look import font

PROGRAM = "Linkwork"
DPI = 96  # of vector pictures: a pixel is the one of CSS
NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # which Qt would copy from a name
FONT_FAMILY = re.compile(rb'(<(?:g|text)\s[^<>]*?font-family=")[^"]*')
# Qt 6.8.0 leaves a PDF's first dictionary open. The repair is as long, so that no offset moves.
PDF_REPAIR = b"/Trapped /False\n2\nendobj", b"/Trapped/False\n>>\nendobj"


def save_still(framing: Framing, time: float, form: Format, path: Path) -> None:
    """Write a file, all or nothing."""
    with replacing(path) as draft:
        if form is Format.PNG:
            write_png(framing.pixels(time), draft)
        elif form is Format.JPEG:
            framing.pixels(time).save(draft, "JPEG", quality=92, subsampling=0)
        else:
            draft.write_bytes(_vector(framing, time, form))


def write_png(picture: Image.Image, path: Path) -> None:
    signature = PngImagePlugin.PngInfo()
    signature.add_text("Software", PROGRAM)
    picture.save(path, "PNG", pnginfo=signature, compress_level=3)


def is_own_png(path: Path) -> bool:
    """Whether `write_png` wrote a file."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return False
        with PngImagePlugin.PngImageFile(path) as picture:
            return picture.info.get("Software") == PROGRAM
    except (OSError, SyntaxError):  # Pillow's word for a file that is no PNG
        return False


def _vector(framing: Framing, time: float, form: Format) -> bytes:
    """Qt reports no failure to write, so it writes to memory."""
    width, height = framing.size.width, framing.size.height
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QPdfWriter
    if form is Format.SVG:
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that has clipping
        device.setOutputDevice(buffer)
        device.setSize(QSize(width, height))
        device.setViewBox(QRect(0, 0, width, height))
        device.setDescription(f"Drawn by {PROGRAM}")
    else:
        device = QPdfWriter(buffer)
        inches, exactly = QSizeF(width / DPI, height / DPI), QPageSize.SizeMatchPolicy.ExactMatch
        device.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
        device.setPageMargins(QMarginsF())
        device.setCreator(PROGRAM)
    device.setResolution(DPI)
    device.setTitle(" ".join(framing.scene.document.title.split()) or PROGRAM)
    with QPainter(device) as painter:
        framing.paint(painter, time)
    content = bytes(buffer.data().data())
    if form is Format.PDF:
        return content.replace(*PDF_REPAIR, 1)
    return FONT_FAMILY.sub(lambda found: found[1] + _font_list(), NOT_XML.sub(b" ", content))


def _font_list() -> bytes:
    """The font that the text was laid out in, and then its likes, as CSS.

    Qt writes only the first choice, or from 6.11 a list without the quotes that CSS needs. Either
    way, viewers fall back to Times.
    """
    families = dict.fromkeys([QFontInfo(font()).family(), *font().families()])
    quoted = (f"'{name}'" for name in families if re.fullmatch(r"\w[\w -]*", name))
    return ", ".join([*quoted, "sans-serif"]).encode()
