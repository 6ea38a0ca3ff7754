"""How a kind of part is seen. The modules of `linkage/parts/` fill in `SYMBOLS`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

from PySide6.QtGui import QPainterPath

from linkwork.arrays import Complexes
from linkwork.model.base import XY
from linkwork_app.linkage.view.areas import OnScreen
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import PosePainter


class Layer(IntEnum):
    """From the back to the front."""

    SKETCHES = auto()
    WHEELS = auto()
    GROUND = auto()
    LINKS = auto()
    SLOTS = auto()
    SPRINGS = auto()
    DRIVES = auto()
    BLOCKS = auto()
    WEIGHTS = auto()
    CENTRES = auto()
    LOADS = auto()
    PINS = auto()
    MARKS = auto()


@dataclass(frozen=True, kw_only=True)
class Symbol:
    """`record` is the model's class. Each of `painters` paints all parts of the kind, in one layer.

    `area` is where one part is clicked and highlighted. Where two overlap, a click means the one
    whose `layer` is in front. `extent` gives paths, beyond those of the points, that the view must
    have room for. A box selects a part that has `corners` of its own by taking them all in.
    """

    record: type
    painters: Mapping[Layer, Callable[[PosePainter], None]] = field(default_factory=dict)
    layer: Layer = Layer.SKETCHES
    area: Callable[[OnScreen], QPainterPath] = lambda on: QPainterPath()
    extent: Callable[[Figure], Iterable[Complexes]] = lambda figure: ()
    corners: Callable[[Any], Sequence[XY]] = lambda item: ()


LAYERS = tuple(Layer)
SYMBOLS: dict[type, Symbol] = {}


def paint_parts(pose: PosePainter, first: Layer, last: Layer) -> None:
    """Paint the layers from `first` to `last`."""
    for layer in LAYERS[first - 1 : last]:
        for symbol in SYMBOLS.values():
            if paint := symbol.painters.get(layer):
                paint(pose)
