"""Documents and helpers that the view's tests share."""

from collections import deque

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QPainter

from linkwork import (
    Actuator,
    Background,
    Cam,
    Force,
    FunctionTarget,
    Gear,
    Link,
    Marker,
    PathTarget,
    Point,
    PoseTarget,
    Rack,
    Rotary,
    Sketch,
    Slider,
    Spring,
    Stop,
    Torque,
    TorsionSpring,
    load,
)
from linkwork.model.linkage import Linkage
from linkwork.model.parts.splines import Spline
from linkwork_app.editing.memory import Memory
from linkwork_app.linkage.view.options import ViewOptions
from linkwork_app.linkage.view.scenes import scenes
from linkwork_app.scene.look import Look
from linkwork_app.scene.painting import paint_frame
from linkwork_app.scene.viewport import Viewport
from linkwork_resources import example
from tests.solver.machines import rise_and_return

WIDTH, HEIGHT = 1100, 520


def scene_of(document, plots=None, duration=None, **options):
    """The last scene of a document, or of an example by name."""
    if isinstance(document, str):
        document = load(example(document))
    document = replace(
        document, plots=plots or document.plots, duration=duration or document.duration
    )
    return deque(scenes(document, ViewOptions(**options), Memory()), maxlen=1).pop()


def fitted(scene):
    return Viewport.fitting(scene.bounds, WIDTH, HEIGHT)


def painted(scene, time=0.0, viewport=None, **look):
    """The picture's pixels, of shape (HEIGHT, WIDTH, 3)."""
    image = QImage(WIDTH, HEIGHT, QImage.Format.Format_RGBX8888)
    with QPainter(image) as painter:
        paint_frame(painter, scene, viewport or fitted(scene), Look(**look), time)
    return np.array(image.constBits()).reshape(HEIGHT, WIDTH, 4)[..., :3].astype(int)


def without(document, link):
    return replace(document, links={k: v for k, v in document.links.items() if k != link})


def parallelogram_with_extra_bar():
    """Three equal cranks under one heavy coupler, which they can load in any proportion."""
    points = {
        name: Point((x, 0.0), anchor=True) for name, x in zip("ABC", (0, 50, 100), strict=True)
    }
    points |= {name: Point((x + 18.0, 24.0)) for name, x in zip("DEF", (0, 50, 100), strict=True)}
    links = {pair: Link(tuple(pair)) for pair in ("AD", "BE", "CF")}
    links["coupler"] = Link(tuple("DEF"), mass=2.0)
    motor = Rotary("AD", "A", 30)
    return Linkage("mm", points=points, links=links, inputs=(motor,), gravity=(0.0, -9.81))


def every_kind_of_part():
    picture, buffer = QImage(8, 4, QImage.Format.Format_RGB32), QBuffer()
    picture.fill(0xFFE0A0)
    picture.save(buffer, "PNG")
    four_bar = load(example("four-bar"))
    anchors = {"E": (-70, 0), "F": (135, 0), "G": (135, 70), "H": (190, 30), "K": (260, 30)}
    points = {name: Point(at, anchor=True) for name, at in anchors.items()}
    points |= {"J": Point((225, 30), mass=1.0), "L": Point((155, 0)), "M": Point((-70, 12))}
    points |= {"N": Point((190, -20), anchor=True), "O": Point((135, 30))}
    links = {"pulley": Link(("E", "M")), "arm": Link(("F", "L"), mass=0.3, locked=True)}
    links |= {"planet": Link(("L",)), "ring": Link(("F", "O"), colour="#000000")}
    points |= {"S": Point((-70, -16)), "T": Point((-110, -16), True)}
    links |= {"lever": Link(("T", "S")), "roller": Link(("J",))}
    return replace(
        four_bar,
        cams=(Cam("pulley", "E", "S", 3.0, rise_and_return(-6)),),
        curves={"track": Spline(((200.0, -40.0), (230.0, -25.0), (260.0, -40.0)))},
        racks=(Rack("roller", "J", -12.0),),
        points=four_bar.points | points,
        links=four_bar.links | links,
        sliders=(Slider("J", ("H", "K")),),
        gears=(Gear(("crank", "pulley"), 2.0), Gear(("ring", "planet"), 3.0, "arm")),
        inputs=(
            *four_bar.inputs,
            Rotary("arm", "F", 20),
            Rotary("ring", "F", 0),
            Actuator(("N", "J"), 10, 20),
        ),
        markers={"<b>tool": Marker((45.0, 48.0), 30.0, "coupler")},
        springs=(Spring(("C", "G"), 200.0, 50.0), Spring(("G", "J"), 0.0, 50.0, 5.0)),
        torsion_springs=(TorsionSpring("rocker", "D", 0.5),),
        stops=(Stop("rocker", "D", -120, 120),),
        loads=(Force("P", (-30.0, 40.0)), Torque("rocker", -2.0)),
        sketches=(
            Sketch(((0.0, -40.0), (80.0, -40.0)), style="dimension"),
            Sketch(((-90.0, 60.0), (-20.0, 60.0)), style="guide", label="a guide"),
        ),
        targets=(
            PathTarget(((-90.0, -20.0), (-60.0, -40.0), (-30.0, -30.0))),
            PoseTarget(
                ((-90.0, 50.0), (-60.0, 60.0)), (0.0, 30.0), ((0.0, 0.0), (20.0, 0.0), (0.0, 6.0))
            ),
            FunctionTarget(((110.0, -40.0), (170.0, -40.0)), swing=40.0),
        ),
        background=Background(bytes(buffer.data().data()), (230.0, 70.0), 6.0),
    )
