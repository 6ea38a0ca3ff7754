"""Random exact figures, each with the closed form of its motion.

Each maker returns a document that turns its crank at one radian a second, and a function from
times to the paths of some of its points. Lengths are between about 25 and 200.
"""

import cmath

import numpy as np

from linkwork import Gear, Link, Rotary, Slider
from tests.solver.drawings import RPM, drawing

MOTOR = (Rotary("AB", "A", RPM),)


def _crank(random):
    """Its radius, and its tip at any times. It starts well away from the axes."""
    radius, start = random.uniform(25, 60), random.uniform(0.3, 1.2)
    return radius, lambda t: radius * np.exp(1j * (start + t))


def _figure(anchors, paths, links, inputs=MOTOR, **parts):
    points = {name: complex(path) for name, path in paths(0.0).items()}
    return drawing({"A": 0, **anchors}, points, links, inputs=inputs, **parts), paths


def _mirrored(place, start, end):
    return start + (end - start) * np.conj((place - start) / (end - start))


def parallelogram(random):
    (_, b), d = _crank(random), random.uniform(70, 160)
    return _figure({"D": d}, lambda t: {"B": b(t), "C": b(t) + d}, "AB BC DC")


def rhombus(random):
    d, b = _crank(random)
    return _figure({"D": d}, lambda t: {"B": b(t), "C": b(t) + d}, "AB BC DC")


def antiparallelogram(random):
    (_, b), d = _crank(random), random.uniform(70, 160)
    return _figure({"D": d}, lambda t: {"B": b(t), "C": _mirrored(b(t) + d, b(t), d)}, "AB BC DC")


def kite(random):
    """Galloway's: the follower turns once for every two turns of the crank."""
    (d, b), long = _crank(random), random.uniform(80, 160)

    def paths(t):
        half = (np.angle(b(0)) + t) / 2
        reach = d * np.cos(half) + np.sqrt(long**2 - (d * np.sin(half)) ** 2)
        return {"B": b(t), "C": reach * np.exp(1j * half)}

    return _figure({"D": d}, paths, "AB BC DC")


def change_point(random):
    """Crank and ground add up to the other two, so the elbow changes side once a turn."""
    (a, b), d = _crank(random), random.uniform(130, 170)
    coupler = (a + d) * random.uniform(0.42, 0.58)

    def paths(t):
        apart, side = np.abs(d - b(t)), np.sign(np.cos((np.angle(b(0)) + t) / 2))
        cosine = (apart**2 + coupler**2 - (a + d - coupler) ** 2) / (2 * apart * coupler)
        turn = np.exp(1j * side * np.arccos(np.clip(cosine, -1, 1)))
        return {"B": b(t), "C": b(t) + (d - b(t)) / apart * coupler * turn}

    return _figure({"D": d}, paths, "AB BC DC")


def arc_parallelogram(random):
    """A curved slot stands for the follower. The crank rocks through the change point."""
    (a, b), d = _crank(random), random.uniform(70, 160)
    start = np.angle(b(0))

    def paths(t):
        tip = b(-1.5 * (1 - np.abs(1 - (t / 1.5) % 2)))
        return {"B": tip, "C": tip + d}

    ends = {"E": d + cmath.rect(a, start - 1.8), "F": d + cmath.rect(a, start + 0.3)}
    motor = (Rotary("AB", "A", -RPM, swing=np.degrees(1.5)),)
    return _figure(ends, paths, "AB BC", motor, sliders=(Slider("C", ("E", "F"), a),))


def coupling_rod(random, aside=0.0):
    (_, b), d = _crank(random), random.uniform(70, 100)
    g = d * complex(random.choice([2, random.uniform(1.6, 2.4)]), aside)
    paths = lambda t: {"B": b(t), "C": b(t) + d, "H": b(t) + g}  # noqa: E731
    return _figure({"D": d, "G": g}, paths, "AB BCH DC GH")


def coupling_plate(random):
    return coupling_rod(random, aside=random.uniform(0.4, 1))


def geared_cranks(random):
    document, paths = parallelogram(random)
    anchors = {"D": document.at("D")}
    return _figure(anchors, paths, "AB BC DC", gears=(Gear(("AB", "DC"), 1.0),))


def pantograph(random):
    """Pivoted at O, with the crank on B: P copies B's circle, larger."""
    (a, b), scale = _crank(random), random.uniform(1.5, 3)
    o, arm = -3.2 * a, 2.4 * a

    def paths(t):
        half = (b(t) - o) / 2
        knee = half * (1 + 1j * np.sqrt((arm / np.abs(half)) ** 2 - 1))
        top, tip = o + scale * knee, o + 2 * scale * half
        return {"B": b(t), "K": o + knee, "T": top, "L": top + 2 * half - knee, "P": tip}

    return _figure({"O": o}, paths, "AB OKT KB BL TLP")


def scott_russell(random):
    a, b = _crank(random)
    paths = lambda t: {"B": b(t), "C": 2 * b(t).real, "P": 2j * b(t).imag}  # noqa: E731
    slot = (Slider("C", ("E", "F")),)
    return _figure({"E": -2 * a, "F": random.choice([2, 2.6]) * a}, paths, "AB CBP", sliders=slot)


def equal_piston(random):
    """The same, with a piston whose wrist pin is beside its guide."""
    a, b = _crank(random)

    def paths(t):
        c = 2 * b(t).real
        return {"B": b(t), "C": c, "P": c - 15 - 12j, "Q": c + 15 - 12j}

    slots = tuple(Slider(pin, ("E", "F")) for pin in "PQ")
    return _figure({"E": -3 * a - 12j, "F": 3 * a - 12j}, paths, "AB BC CPQ", sliders=slots)


def offset_slider(random):
    """The rod is as long as the crank and the offset, so it stands upright once a turn."""
    (a, b), offset = _crank(random), random.uniform(15, 40)

    def paths(t):
        side = np.sign(np.cos((np.angle(b(0)) + t + np.pi / 2) / 2))
        run = np.sqrt(np.abs((a + offset) ** 2 - (b(t).imag + offset) ** 2))
        return {"B": b(t), "C": b(t).real + side * run - 1j * offset}

    ends = {"E": -200 - 1j * offset, "F": 200 - 1j * offset}
    return _figure(ends, paths, "AB BC", sliders=(Slider("C", ("E", "F")),))


def slotted_lever(random):
    """The crank pin passes through the lever's pivot, and turns it at half speed."""
    a, b = _crank(random)

    def paths(t):
        way = 2.5 * a * np.exp(0.5j * (np.angle(b(0)) + t))
        return {"B": b(t), "E": -a - way, "F": -a + way}

    return _figure({"D": -a}, paths, "AB DEF", sliders=(Slider("B", ("E", "F")),))


def trammel(random):
    (a, b), way = _crank(random), random.choice([1j, cmath.rect(1, random.uniform(1.7, 2.4))])
    paths = lambda t: {"B": b(t), "X": 2 * b(t).real, "Y": 2 * way * (b(t) / way).real}  # noqa: E731
    ends = {"E": -3 * a, "F": 3 * a, "G": -3 * a * way, "H": 3 * a * way}
    slots = (Slider("X", ("E", "F")), Slider("Y", ("G", "H")))
    return _figure(ends, paths, "AB XBY", sliders=slots)


def cardan_gears(random):
    a, b = _crank(random)
    return _figure(
        {"E": -3 * a, "F": 3 * a},
        lambda t: {"B": b(t), "C": 2 * b(t).real},
        "AB BC",
        sliders=(Slider("C", ("E", "F")),),
        gears=(Gear(("AB", "BC"), -1.0),),
    )


def rhombic_drive(random):
    """Two geared cranks push one pin along their line of symmetry."""
    a, b = _crank(random)
    middle, rod = a * random.uniform(1.2, 1.6), a * random.uniform(3, 4)

    def paths(t):
        height = b(t).imag + np.sqrt(rod**2 - (middle - b(t).real) ** 2)
        return {"B": b(t), "C": 2 * middle - np.conj(b(t)), "P": middle + 1j * height}

    anchors = {"D": 2 * middle, "E": middle - 0.5j * a, "F": middle + 6j * a}
    parts = {"sliders": (Slider("P", ("E", "F")),), "gears": (Gear(("AB", "DC"), -1.0),)}
    return _figure(anchors, paths, "AB DC BP CP", **parts)


def scissor_lift(random, guided=False):
    """Stages of crossed bars, of which one foot slides. Lazy tongs guide their crossings."""
    (a, b), stages = _crank(random), int(random.integers(2, 5))

    def paths(t):
        x, y = b(t).real, b(t).imag
        found = {"R0": 2 * x}
        for n in range(1, stages + 1):
            found |= {f"M{n}": x + 1j * (2 * n - 1) * y, f"L{n}": 2j * n * y}
            found[f"R{n}"] = 2 * x + 2j * n * y
        return found

    links = {"AB": Link(("A", "M1", "R1"))}
    for n in range(1, stages + 1):
        links[f"left{n}"] = Link((f"R{n - 1}", f"M{n}", f"L{n}"))
        if n > 1:
            links[f"right{n}"] = Link((f"L{n - 1}", f"M{n}", f"R{n}"))
    anchors, slots = {"E": -3 * a, "F": 3 * a}, [Slider("R0", ("E", "F"))]
    if guided:
        anchors |= {"G": -9j * a, "H": 9j * a}
        slots.append(Slider(f"L{stages}", ("G", "H")))
    return _figure(anchors, paths, links, sliders=tuple(slots))


def lazy_tongs(random):
    return scissor_lift(random, guided=True)


def piston(random):
    """An ordinary one, on a short guide."""
    (a, b), rod = _crank(random), random.uniform(100, 160)

    def paths(t):
        c = b(t).real + np.sqrt(rod**2 - b(t).imag ** 2)
        return {"B": b(t), "C": c, "P": c + 8}

    slots = tuple(Slider(pin, ("E", "F")) for pin in "CP")
    return _figure({"E": rod - a - 1, "F": rod + a + 9}, paths, "AB BC CP", sliders=slots)


def yoke(random, shoes=(60 + 20j, 60 - 20j)):
    """On two rails. By default its two pins are abreast, which is shaky to first order."""
    a, b = _crank(random)
    own = {"U": 1.5j * a, "V": -1.5j * a, **dict(zip("PQRS", shoes, strict=False))}
    paths = lambda t: {"B": b(t), **{n: b(t).real + at for n, at in own.items()}}  # noqa: E731
    rails = {"E": -10 + 20j, "F": 170 + 20j, "G": -10 - 20j, "H": 170 - 20j}
    slots = [Slider(n, tuple("EF" if own[n].imag > 0 else "GH")) for n in list(own)[2:]]
    return _figure(rails, paths, "AB " + "".join(own), sliders=(Slider("B", ("U", "V")), *slots))


def yoke_on_four_pins(random):
    return yoke(random, (60 + 20j, 60 - 20j, 100 + 20j, 100 - 20j))


MAKERS = (
    *(parallelogram, rhombus, antiparallelogram, kite, change_point, arc_parallelogram),
    *(coupling_rod, coupling_plate, geared_cranks, pantograph),
    *(scott_russell, equal_piston, offset_slider, slotted_lever, trammel, cardan_gears),
    *(rhombic_drive, scissor_lift, lazy_tongs, piston, yoke, yoke_on_four_pins),
)
