"""What arrives from a .linkage2 file, short of its motion."""

import re

import pytest

import linkwork
from linkwork import Background, LinkworkError, Sketch, Slider
from linkwork.formats import files, linkage2
from tests.solver.formats.linkage2_files import (
    anchor,
    connector,
    content,
    dot,
    gear,
    link,
    motor,
    ratios,
    read,
)

BAR = anchor(0, 0), connector(1, 2), link(0, [0, 1])


@pytest.mark.parametrize(
    ("attributes", "at"),
    [
        ('x="96"y="192"', (1, 2)),
        ('y="192" x="96" x="5"', (1, 2)),
        ('x="96px" y="1.92e2,5"', (1, 2)),
        ('x="" y="abc"', (0, 0)),
        ('name="6" bar" x="96" y=" -.96"', (1, -0.01)),
    ],
)
def test_attributes_are_read_as_linkage_reads_them(attributes, at):
    (point,) = read(f"<connector {attributes}/>")[0].points.values()
    assert point.at == pytest.approx(at)


@pytest.mark.parametrize("name", ["R&D", "a &amp; b", "&lt;&#65;&copy", "Läufer €", "it's", "<b>"])
def test_a_name_is_never_unescaped(name):
    assert list(read(connector(0, 0, f'name="{name}"'))[0].points) == [name]


def test_an_entity_is_never_defined():
    text = b'<!DOCTYPE x [<!ENTITY e "boom">]>' + content(connector(0, 0, 'name="&e;"'))
    assert list(linkage2.loads(text)[0].points) == ["&e;"]


def test_only_the_exact_word_true_is_true():
    document, _ = read(
        *(connector(n, n, f'anchor="{word}"') for n, word in enumerate(["true", "True", "1"]))
    )
    assert [point.anchor for point in document.points.values()] == [True, False, False]


def test_a_body_is_a_capital_link_or_an_element():
    members = '<connector id="0"/><connector id="1"/>'
    document, notes = read(
        *BAR[:2], f'<link id="4">{members}</link><element id="6">{members}</element>'
    )
    assert list(document.links) == ["7"]
    assert "<link>" in notes


@pytest.mark.parametrize(
    ("program", "units", "length"),
    [('units="INCHES"', "in", 2), ('units="feet" scalefactor="3"', "mm", 50.8), ("", "mm", 50.8)],
)
def test_lengths_arrive_in_the_display_unit(program, units, length):
    document, notes = read(*BAR, program=program)
    assert (document.units, document.at("B"), notes) == (units, pytest.approx(length), "")


def test_default_labels_and_repeated_names():
    named = connector(3, 0, 'name="Z"'), connector(4, 0, 'name="Z"'), connector(5, 0, 'name=" "')
    document, notes = read(*(connector(n, 0) for n in (0, 25, 26, 51, 52, 105)), *named)
    assert list(document.points) == ["A", "Z (3)", "a", "z", "A1", "B2", "Z", "Z (2)", "F"]
    assert "connector Z (2)" in notes


def test_references_repeated_ids_and_placeholders():
    links = link(1, [0, 1, 1, 9]), link(1, [1, 2]), link(2, []), link(3, [2]), link(4, [3])
    document, _ = read(*links, *(connector(n, n) for n in range(4)), dot(4, 0, 'fastenlink="1"'))
    assert {name: each.points for name, each in document.links.items()} == {
        "2": ("A", "B"),
        "2 (2)": ("B", "C"),
    }
    assert document.sketches[0].link == "2"


def test_colours_traces_outlines_and_locks():
    traced = connector(1, 2, 'draw="true" color="16711680"')
    document, _ = read(
        BAR[0], traced, link(0, [0, 1], 'color="255" shapetype="polygon" locked="true"')
    )
    assert (document.points["B"].trace, document.points["B"].colour) == (True, "#0000ff")
    bar = document.links["1"]
    assert (bar.colour, bar.outline, bar.locked) == ("#ff0000", "polygon", True)


def test_layers():
    document, _ = read(
        *(connector(n, n, f'layer="{mask}"') for n, mask in enumerate([0, 1, 8, 16, 33]))
    )
    assert list(document.points) == ["A", "D", "E"]
    assert len(document.sketches) == 2


def test_drawings_keep_their_shape_and_what_they_are_fastened_to():
    document, notes = read(
        *BAR[:2],
        link(0, [0, 1], inside='<fastenconnector id="2"/>'),
        dot(2, 1, 'name="note" drawcircle="-48" draw="true"'),
        dot(3, 2, 'fastenlink="0" fastenconnector="1"'),
        dot(4, 3, 'fasten="0" fastenlink="1"'),
        *(dot(5 + n, at) for n, at in enumerate([0, 4, 1 + 1j, 4j])),
        link(1, [5, 6, 7, 8], 'layer="1" fastenlink="0"'),
        dot(9, 0),
        dot(10, 1j),
        link(2, [9, 10], 'layer="1" Guideline="true"'),
        link(3, [0, 1], 'layer="1" measurementelement="true"'),
    )
    hull, guide, dimension, *dots = document.sketches
    assert ({*hull.through}, hull.closed, hull.link) == ({(0, 0), (4, 0), (0, 4)}, True, "1")
    assert (guide.style, guide.link, dimension.style, dimension.link) == (
        "guide",
        None,
        "dimension",
        "1",
    )
    assert dots == [
        Sketch(((1, 0),), radius=0.5, label="note", trace=True, link="1"),
        Sketch(((2, 0),), point="B"),
        Sketch(((3, 0),), link="1"),
    ]
    assert not notes


def test_a_line_between_two_links_moves_with_the_one_that_holds_both_its_ends():
    rod = connector(2, 5), link(1, [1, 2])
    ends = dot(3, 0), dot(4, 2, 'fastenlink="1"')
    document, notes = read(*BAR, *rod, *ends, link(2, [3, 4], 'layer="1"'))
    assert (document.sketches[0].link, notes) == ("1", "")


def test_drawings_fastened_in_a_ring_stay_still():
    document, _ = read(dot(0, 0, 'fastenconnector="1"'), dot(1, 1, 'fastenconnector="0"'))
    assert document.sketches == (Sketch(((0, 0),)), Sketch(((1, 0),)))


def test_the_background_is_centred_at_a_pixel_to_the_unit():
    document, _ = read(
        "<background>aW1h\r\nZ2U=</background>", program='backgroundtransparency="0.75"'
    )
    assert document.background == Background(b"image", (0, 0), pytest.approx(25.4 / 96), 0.25)


def test_a_slider_is_put_on_its_path():
    stops = anchor(0, 0), anchor(1, 6)
    straight, notes = read(*stops, connector(2, 1 + 0.00002j, limits=(0, 1, 7)))
    assert (straight.sliders, straight.at("C"), notes) == ((Slider("C", ("A", "B")),), 1, "")
    # A positive radius of 5 has its centre on the left, at (3, 4), so the arc dips to (3, −1).
    curved, _ = read(*stops, connector(2, 3 - 1.00002j, 'slideradius="480"', limits=(0, 1)))
    assert (curved.sliders[0].radius, curved.at("C")) == (5, pytest.approx(3 - 1j, abs=1e-12))
    tight, _ = read(*stops, connector(2, 3 + 3j, 'slideradius="-1"', limits=(0, 1)))
    assert tight.sliders[0].radius == pytest.approx(-3 - 0.0009 / 96, abs=1e-12)


@pytest.mark.parametrize(
    ("elements", "note"),
    [
        ([connector(2, 1, 'slider="true" name="S"')], "Not a slider.*: connector S"),
        ([connector(2, 5), connector(3, 4, limits=(1, 2))], "Not a slider.*: connector D"),
        ([connector(2, 1 + 1j, limits=(0, 1))], "Moved onto its slot.*: connector C"),
        ([connector(2, 1, 'input="true" rpm="5"')], "Not a motor.*: connector C"),
        ([link(1, [0, 1], 'gear="true"')], "rigid link that gears.*: link 2"),
        ([gear(1, 1)], "nothing turns this gear: link 2"),
        ([gear(1, 0), ratios(("", 0, 1, 1, 1))], "does not join two gears"),
        (
            [anchor(2, 5), gear(1, 1), gear(2, 2), ratios(("", 1, 1, 2, 1))],
            "Not geared.*link 2 with link 3",
        ),
        ([link(1, [0, 1], 'name="cam" bezier="true"')], 'setting "bezier".*: link cam'),
        ([link(1, [0, 1], inside="<spline><knot/></spline>")], "element <spline>.*: link 2"),
        ([dot(2, 1), link(1, [1, 2], 'layer="1"')], "its ends move apart: link 2"),
        ([link(1, [0, 1], 'linesize="3"')], "usual line width: link 2"),
        (["<background>abcde</background>"], "damaged: the background"),
    ],
)
def test_what_cannot_be_carried_over_is_listed_by_name(elements, note):
    assert re.search(note, read(*BAR, *elements)[1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b" \r\n", "the file is empty"),
        (b'{"format": 1}', "it has no <linkage2>"),
        (content(*BAR)[:-40], "ends too soon: <Link> of line 5"),
        (content('<connector id="0">', *BAR), "line 7: .*<connector> of line 3 is still open"),
        (content('<connector x="1e999"/>'), "line 3: x is beyond"),
        (content("<a>" * 300_000), "tags are more than the limit"),
        (content("<a>" * 50_000), "is still open"),
        (content(*["<connector/>"] * 20_001), "parts are more than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "bad.linkage2").write_bytes(text)
    with pytest.raises(LinkworkError, match=f"bad.linkage2: .*{cause}"):
        linkwork.load(tmp_path / "bad.linkage2")


def test_the_ending_may_be_in_capitals(tmp_path):
    (tmp_path / "A.LINKAGE2").write_bytes(content(motor(0, 0, 5), *BAR[1:]))
    document, notes = files.read(tmp_path / "A.LINKAGE2")
    assert (document.inputs[0].rpm, notes) == (-5, [])
