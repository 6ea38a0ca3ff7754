"""Parts for making. DXF is read back as raw group codes, and SVG by Qt's renderer."""

import csv
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import linkwork
import linkwork_resources
from linkwork import Link, LinkworkError, Point, Rotary, Slider
from linkwork.formats.csv import save_csv
from linkwork.formats.making.blanks import Cut, usual_cut
from linkwork.formats.making.drawing import Contour, Hole, box
from linkwork.formats.making.dxf import save_dxf
from linkwork.formats.making.layout import assembled, laid_flat, parts_list
from linkwork.formats.making.svg import svg_bytes
from linkwork.model.linkage import Linkage

CUT = Cut(10, 4)


def one_link(*places, name="bar", units="mm", outline="hull", **more):
    points = {letter: Point(at) for letter, at in zip("ABCD", places, strict=False)}
    link = Link(tuple(points), outline=outline)
    return Linkage(units, points={**points, "S": Point((0, 0))}, links={name: link}, **more)


BAR = one_link((1, 2), (31, 42))  # 50 long


def dxf_entities(drawing, path):
    """The header's units, and each entity as its list of (code, value)."""
    save_dxf(drawing, path)
    lines = path.read_text(encoding="utf-8").splitlines()
    pairs = list(zip(map(int, lines[::2]), lines[1::2], strict=True))
    entities = []
    for code, value in pairs[pairs.index((2, "ENTITIES")) + 1 :]:
        if (code, value) == (0, "ENDSEC"):
            return int(pairs[pairs.index((9, "$INSUNITS")) + 1][1]), entities
        if code == 0:
            entities.append([])
        entities[-1].append((code, value))
    raise AssertionError("the entities have no end")


def area(entity):
    """Inside a DXF polyline: the polygon of its corners, and a circular segment for each bulge."""
    corners, bulges = [], []
    for code, value in entity:
        if code == 10:
            corners.append(float(value))
            bulges.append(0.0)
        elif code == 20:
            corners[-1] += 1j * float(value)
        elif code == 42:
            bulges[-1] = float(value)
    total = 0.0
    for start, end, bulge in zip(corners, np.roll(corners, -1), bulges, strict=True):
        total += (start.conjugate() * end).imag / 2
        if angle := 4 * math.atan(bulge):
            total += (
                (abs(end - start) / 2 / math.sin(angle / 2)) ** 2 * (angle - math.sin(angle)) / 2
            )
    return abs(total)


@pytest.mark.parametrize(("units", "code"), [("in", 1), ("mm", 4), ("cm", 5), ("m", 6)])
def test_dxf_has_units_and_level_holes_at_their_true_distance(tmp_path, units, code):
    found, entities = dxf_entities(laid_flat(replace(BAR, units=units), CUT), tmp_path / "a.dxf")
    holes = [dict(entity) for entity in entities if (0, "CIRCLE") in entity]
    first, second = (complex(float(hole[10]), float(hole[20])) for hole in holes)
    assert (found, second - first) == (code, pytest.approx(50))
    assert [(hole[8], float(hole[40])) for hole in holes] == [("HOLES", 2)] * 2


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (one_link((3, 4)), 25 * math.pi),
        (BAR, 50 * 10 + 25 * math.pi),
        (one_link((0, 0), (40, 0), (10, 5), (0, 30)), 600 + 120 * 5 + 25 * math.pi),
        (one_link((40, 0), (0, 0), (0, 30), outline="polyline"), 700 - 25 + 1.25 * 25 * math.pi),
    ],
    ids=["disc", "bar", "plate", "bell crank"],
)
def test_outlines_have_true_arcs(tmp_path, document, expected):
    _, entities = dxf_entities(laid_flat(document, CUT), tmp_path / "a.dxf")
    (outline,) = (entity for entity in entities if (8, "OUTLINES") in entity)
    assert area(outline) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("radius", "length"), [(None, 50), (50, 50 * math.pi / 3), (-25, 25 * math.pi)]
)
def test_a_slot_is_as_wide_as_a_hole_and_lies_within_its_link(tmp_path, radius, length):
    drawing = laid_flat(replace(BAR, sliders=(Slider("S", ("A", "B"), radius),)), CUT, labels=False)
    _, (_, slot) = dxf_entities(drawing, tmp_path / "a.dxf")
    assert area(slot) == pytest.approx(4 * length + 4 * math.pi)
    outer, inner = (np.array(box((shape,))) for shape in drawing.shapes)
    assert inner - outer == pytest.approx([3 + 3j, -3 - 3j], abs=0.02)


def test_a_positive_radius_puts_the_centre_on_the_left():
    document = one_link((0, 0), (60, 0), sliders=(Slider("S", ("A", "B"), 50),))
    _, slot = assembled(document, CUT, labels=False).shapes
    assert box((slot,))[0].imag == pytest.approx(40 - 50 - 2)


@pytest.mark.parametrize(
    ("units", "unit", "factor"), [("mm", "mm", 1), ("cm", "mm", 10), ("in", "in", 1)]
)
def test_svg_is_at_true_scale_with_y_up(qapp, units, unit, factor):
    document = one_link((0, 0), (40, 0), (0, 30), units=units)
    content = svg_bytes(assembled(document, CUT, labels=False), stroke=0.1)
    root = ElementTree.fromstring(content)
    width, height = map(float, root.get("viewBox").split()[2:])
    assert (root.get("width"), root.get("height")) == (
        f"{width:.10g}{unit}",
        f"{height:.10g}{unit}",
    )
    pixels = 10 / factor  # to an SVG unit
    image = QImage(round(width * pixels), round(height * pixels), QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(content).render(painter)
    red = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., 0] > 0
    rows, columns = np.nonzero(red)
    assert (np.ptp(columns), np.ptp(rows)) == pytest.approx((500, 400), abs=3)
    assert rows[columns.argmax()] > rows.mean() and columns[rows.argmin()] < columns.mean()


def test_flat_parts_do_not_overlap_and_include_the_ground():
    document = linkwork.load(linkwork_resources.example("jansen"))
    shapes = laid_flat(document, usual_cut(document)).shapes
    boxes = [box((shape,)) for shape in shapes if isinstance(shape, Contour)]
    assert len(boxes) == len(document.links) + 1
    for index, (low, high) in enumerate(boxes):
        for other_low, other_high in boxes[:index]:
            gaps = low - other_high, other_low - high
            assert any(gap.real > 0 or gap.imag > 0 for gap in gaps)


def test_the_assembled_pose_has_its_traces():
    points = {"A": Point((0, 0), anchor=True), "B": Point((20, 0), trace=True)}
    crank = Linkage(
        "mm", points=points, links={"a": Link(("A", "B"))}, inputs=(Rotary("a", "A", 15),)
    )
    shapes = assembled(crank, CUT, time=5).shapes
    assert [s.centre for s in shapes if isinstance(s, Hole)] == pytest.approx([0, 20j], abs=1e-9)
    (trace,) = (shape.corners for shape in shapes if shape.layer == "TRACES")
    assert trace == pytest.approx(20 * np.exp(2j * np.pi * np.linspace(0, 1, len(trace))))


def test_names_stay_text(tmp_path):
    def drawing(name):
        return laid_flat(one_link((0, 0), (9, 0), name=name), CUT)

    svg = ElementTree.fromstring(svg_bytes(drawing("<b>& =1+1\n\0ü")))
    assert svg.findtext(".//{*}text") == "<b>& =1+1  ü"
    _, entities = dxf_entities(drawing("<b>& =1\n5%%d^J\\U+00B0ü"), tmp_path / "a.dxf")
    assert dict(entities[-1])[1] == "<b>& =1 5%%%%%%d^ J\\U+005CU+00B0ü"


def test_the_parts_list_gives_hole_distances(tmp_path):
    slot = Slider("S", ("B", "C"), -60.0)
    plate = one_link((0, 0), (40, 0), (0, 30), name="=1+1", sliders=(slot,))
    save_csv(parts_list(plate), tmp_path / "a.csv")
    assert list(csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())) == [
        ["part", "feature", "from", "to", "distance [mm]", "radius [mm]"],
        ["'=1+1", "holes", "A", "B", "40.0", ""],
        ["'=1+1", "holes", "A", "C", "30.0", ""],
        ["'=1+1", "slot", "B", "C", "50.0", "60.0"],
    ]


def test_what_would_not_work_as_cut_is_said():
    assert laid_flat(BAR, CUT).notes == ()
    assert "holes of A and B run into" in laid_flat(one_link((0, 0), (3, 0)), CUT).notes[0]
    with pytest.raises(LinkworkError, match="do not fit"):
        Cut(4, 4)
    with pytest.raises(LinkworkError, match="no link to make"):
        laid_flat(Linkage("mm"), CUT)


def test_a_yoke_lies_square_and_has_no_hole_inside_its_slot():
    yoke = linkwork.load(linkwork_resources.example("scotch-yoke"))
    points = {name: yoke.points[name] for name in "BUVMPQ"}
    alone = Linkage("mm", points=points, links={"T": yoke.links["yoke"]}, sliders=yoke.sliders[:1])
    outline, _, *holes = laid_flat(alone, CUT, labels=False).shapes
    low, high = box((outline,))
    assert high - low == pytest.approx(110 + 78j, abs=0.01)
    assert len(holes) == 2


@pytest.mark.parametrize(
    ("links", "cause"), [(3, "pairs of holes to list"), (51, "holes are more")]
)
def test_too_many_holes_in_all_are_refused(links, cause):
    points = {f"P{n}": Point((n, n % 7)) for n in range(2000)}
    plates = {f"plate {n}": Link(tuple(points)) for n in range(links)}
    with pytest.raises(LinkworkError, match=cause):
        parts_list(Linkage("mm", points=points, links=plates))


def test_gears_are_said_to_be_missing():
    geared = linkwork.load(linkwork_resources.example("geared-five-bar"))
    for drawing in (laid_flat(geared, CUT), assembled(geared, CUT)):
        (note,) = drawing.notes
        assert "between crank and pinion" in note and "not among the parts" in note
        radii = sorted(shape.radius for shape in drawing.shapes if shape.layer == "PITCH")
        assert radii == pytest.approx([24, 36])  # 2 : 3, and 60 apart
