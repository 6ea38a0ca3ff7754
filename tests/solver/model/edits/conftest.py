import pytest

from linkwork import (
    Actuator,
    Background,
    Force,
    Gear,
    Link,
    Marker,
    Point,
    Rotary,
    Sketch,
    Slider,
    Spin,
    Spring,
    Stock,
    Torque,
    TorsionSpring,
)
from linkwork.model.linkage import Linkage


@pytest.fixture(scope="session")
def machine():
    """A slider-crank with one of every kind of part on it."""
    return Linkage(
        "mm",
        points={
            "A": Point((0, 0), anchor=True),
            "B": Point((0, 30)),
            "C": Point((40, 0), mass=2.0),
            "P": Point((40, 30), trace=True),
            "E": Point((20, 0), anchor=True),
            "F": Point((100, 0), anchor=True),
            "G": Point((-50, 0), anchor=True),
        },
        links={
            "crank": Link(("A", "B"), mass=1.0, inertia=0.001, centre=(0, 10)),
            "rod": Link(("B", "C", "P"), mass=3.0, inertia=0.002, centre=(20, 10)),
            "wheel": Link(("G",), stock=Stock(7850, 5, 20)),
        },
        sliders=(Slider("C", ("E", "F")),),
        gears=(Gear(("crank", "wheel"), -2),),
        inputs=(Rotary("crank", "A", 30), Actuator(("G", "P"), 10, 0)),
        markers={"pen": Marker((0, 20), 90, "crank")},
        springs=(Spring(("P", "F"), 100, 50),),
        torsion_springs=(TorsionSpring("rod", "B", 1, "crank", wound=15),),
        loads=(Torque("crank", 2), Force("P", (3, 4))),
        start=(Spin("crank", 5),),
        sketches=(Sketch(((0, 5),), radius=4, link="crank"), Sketch(((45, 35),), point="P")),
        background=Background(b"picture", (10, 20), 0.5),
    )
