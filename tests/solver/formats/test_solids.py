"""A kit's solids, as trimesh reads them from the files. It has no part in writing them."""

import dataclasses
import math
from functools import cache, lru_cache
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
import shapely.affinity
import trimesh
from msgspec.structs import replace

import linkwork
from linkwork import Link, Linkage, LinkworkError, Mechanism, Point, Rotary
from linkwork.formats.making.bill import bill
from linkwork.formats.making.meshes import save_3mf, save_stl
from linkwork.formats.making.solids import assembled_solids, flat_solids, trial_solids
from linkwork.kit.stacking import stack
from linkwork.model.making import Making
from linkwork.model.parts.gears import Gear
from linkwork_resources import example
from tests.solver.drawings import four_bar

MACHINES = (
    "four-bar",
    "slider-crank",
    "jansen",
    "pinwheel-triad",
    "geared-five-bar",
    "cam-automaton",
)
GOLDEN = (5**0.5 - 1) / 2  # so that the moments fall on no sample, and keep time with no tooth


@cache
def kit(name, **making):
    return stack(replace(linkwork.load(example(name)), making=Making(**making)))


@pytest.fixture
def read(tmp_path):
    def read(solids):
        save_3mf(solids, tmp_path / "a.3mf")
        scene = trimesh.load_scene(tmp_path / "a.3mf")
        assert len(scene.geometry) == len(solids)
        assert {mesh.units for mesh in scene.geometry.values()} == {"millimeter"}
        return dict(scene.geometry)

    return read


@lru_cache(maxsize=64)
def slabs(mesh):
    """From each level of its corners to the next: back, front, and the section between them."""
    assert mesh.is_watertight and mesh.is_winding_consistent
    found = []
    for back, front in pairwise(np.unique(mesh.vertices[:, 2])):
        lines = trimesh.intersections.mesh_plane(mesh, (0, 0, 1), (0, 0, (back + front) / 2))
        edges = shapely.multilinestrings(lines[..., :2].round(8))
        found.append((back, front, shapely.build_area(edges)))
    assert sum((b - a) * cut.area for a, b, cut in found) == pytest.approx(mesh.volume, rel=1e-6)
    assert mesh.volume > 0
    return found


def overlaps(meshes):
    cuts = [(name, *slab) for name, mesh in meshes.items() for slab in slabs(mesh)]
    return {
        frozenset((one, other))
        for (one, a, b, first), (other, c, d, second) in combinations(cuts, 2)
        if min(b, d) > max(a, c) and first.intersects(second)
    }


def moments(found, count):
    cycle = Mechanism(found.motion.document).cycle
    return cycle.end * (np.arange(count) * GOLDEN % 1)


def outline(mesh):
    return slabs(mesh)[0][2]


@pytest.mark.parametrize(
    ("name", "making", "count"),
    [
        *((name, {}, 13) for name in MACHINES),
        ("rack-and-pinion", {}, 3),
        ("geneva-film-drive", {}, 8),
        ("slider-crank", {"fastener": "screws", "pin": 3, "thickness": 2}, 3),
        ("geared-five-bar", {"fastener": "screws", "running": 0, "backlash": 0}, 2),
    ],
)
def test_every_solid_is_closed_and_no_two_overlap(read, name, making, count):
    found = kit(name, **making)
    mechanism = Mechanism(document := found.motion.document)
    for time in moments(found, count):
        meshes = read(assembled_solids(found, time))
        assert not overlaps(meshes), time
        motion = mechanism.at([time])
        for pin in found.pins:
            if pin.point in document.points:
                place, shank = motion.path(pin.point)[0], meshes[pin.name]
                assert abs(complex(*shank.center_mass[:2]) - place) < 0.06 * found.sizes.pin
                for link in document.links_at(pin.point):
                    (_, _, back), (_, _, front) = meshes[link].bounds
                    assert shank.bounds[0, 2] <= back and front <= shank.bounds[1, 2]
                    gap = outline(meshes[link]).distance(shapely.Point(place.real, place.imag))
                    assert 0.3 < gap / found.sizes.pin < 0.56


def test_a_bracket_and_its_posts_are_clear_of_a_drag_link(read):
    found = stack(four_bar(50, 55, 60, 20, 1.5))
    for time in moments(found, 5):
        meshes = read(assembled_solids(found, time))
        assert "D bracket" in meshes and not overlaps(meshes)


def test_the_check_finds_a_link_in_the_wrong_layer(read):
    good = kit("four-bar")
    crank = next(plate for plate in good.plates if plate.name == "crank")
    plates = [dataclasses.replace(p, layer=crank.layer) if p.layer else p for p in good.plates]
    meshes = read(assembled_solids(dataclasses.replace(good, plates=tuple(plates))))
    assert {"crank", "coupler"} in overlaps(meshes)


def test_the_check_finds_a_gear_out_of_step_a_loose_key_and_a_missing_face(read):
    solids = assembled_solids(kit("geared-five-bar"))

    def turned(name, centre, angle):
        turn = np.exp(1j * angle)
        return [s.placed(centre * (1 - turn), turn) if s.name == name else s for s in solids]

    assert {"crank", "pinion"} in overlaps(read(turned("pinion", 60, 0.005)))
    assert {"crank", "shaft A"} in overlaps(read(turned("shaft A", 0, 0.02)))
    crank = read(solids)["crank"]
    with pytest.raises(AssertionError):
        slabs(trimesh.Trimesh(crank.vertices, crank.faces[1:]))


def gears(teeth, module, **more):
    distance = module * abs(sum(teeth)) / 2
    points = {"A": Point((0, 0), anchor=True), "B": Point((0.6 * distance, 0.8 * distance), True)}
    links = {"a": Link(("A",)), "b": Link(("B",))}
    gear = Gear(("a", "b"), teeth=teeth, **more)
    return Linkage("mm", points=points, links=links, gears=(gear,), inputs=(Rotary("a", "A", 60),))


@pytest.mark.parametrize(
    ("teeth", "module", "angle"),
    [((18, 27), 2, 20), ((8, 41), 3, 20), ((12, 13), 2, 14.5), ((17, -50), 2, 20)],
)
def test_teeth_mesh_through_a_turn_with_their_backlash(read, teeth, module, angle):
    found = stack(gears(teeth, module, pressure_angle=angle))
    meshes = read(assembled_solids(found))
    first, second = (outline(meshes[p.name]) for p in found.plates if p.wheel)
    centre = found.motion.document.points["B"].at

    def is_clear(turn, slip=0.0):
        one = shapely.affinity.rotate(first, turn, (0, 0), use_radians=True)
        back = -turn * teeth[0] / teeth[1] + slip
        other = shapely.affinity.rotate(second, back, centre, use_radians=True)
        shapely.prepare(one)
        return not one.intersects(other)

    assert all(is_clear(turn) for turn in math.tau * (np.arange(233) * GOLDEN % 1))
    if min(map(abs, teeth)) > 16:  # which are not undercut, and so always touch
        play = Making().backlash / 2 / (module * abs(teeth[1]) / 2)  # radians each way
        for turn in np.linspace(0, math.tau / teeth[0], 7):
            assert [is_clear(turn, share * play) for share in (-1.2, -0.9, 0.9, 1.2)] == [
                0,
                1,
                1,
                0,
            ]


def test_a_roller_stays_on_its_cam(read):
    found = kit("cam-automaton")
    for time in moments(found, 3):
        meshes = read(assembled_solids(found, time))
        gaps = [outline(meshes[a]).distance(outline(meshes[b])) for a, b in found.meshes]
        assert len(gaps) == 2 and max(gaps) < 0.02


def test_a_ratio_that_no_teeth_give_is_refused():
    document = replace(gears((18, 27), 2), gears=(Gear(("a", "b"), -1.01),))
    with pytest.raises(LinkworkError, match=r"ratio of -1\.01: count their teeth"):
        assembled_solids(stack(document))


def test_flat_solids_lie_apart_on_the_bed_and_are_all_listed(read, tmp_path):
    found = kit("cam-automaton")
    meshes = read(solids := flat_solids(found))
    assert sorted(meshes) == sorted(name for line in bill(found) for name in line.names)
    assert all(mesh.is_watertight and mesh.bounds[0, 2] == 0 for mesh in meshes.values())
    boxes = [shapely.box(*mesh.bounds[:, :2].ravel()) for mesh in meshes.values()]
    assert min(a.distance(b) for a, b in combinations(boxes, 2)) > 2.99
    save_stl(solids, tmp_path / "a.stl")
    whole = trimesh.load_mesh(tmp_path / "a.stl")
    assert whole.is_watertight and whole.body_count == len(solids)
    assert whole.volume == pytest.approx(sum(mesh.volume for mesh in meshes.values()), rel=1e-5)


def test_solids_are_in_millimetres_whatever_the_units(read):
    points = {"A": Point((0, 0), anchor=True), "B": Point((2, 0))}
    name = "<b>& é"
    bar = Linkage(
        "in", points=points, links={name: Link(("A", "B"))}, inputs=(Rotary(name, "A", 15),)
    )
    found = stack(replace(bar, making=Making(thickness=4, width=10)))
    mesh = read(assembled_solids(found, 1.0))[name]
    assert mesh.bounds == pytest.approx(np.array([[-5, -5, 4.3], [5, 55.8, 8.3]]), abs=0.01)


def test_the_test_piece_has_a_row_of_holes_from_its_point(read):
    meshes = read(trial_solids(kit("four-bar", pin=4)))
    strip = outline(meshes["test piece"])
    point = min(shapely.points(strip.exterior.coords), key=lambda corner: corner.x)
    holes = sorted(strip.interiors, key=point.distance)
    diameters = [2 * shapely.minimum_bounding_radius(hole) for hole in holes]
    assert diameters == pytest.approx(np.linspace(3.85, 4.4, 12), abs=1e-4)
    assert meshes["test pin"].extents[:2] == pytest.approx([4, 4], abs=0.01)


@pytest.mark.parametrize("solids", [flat_solids, assembled_solids])
def test_a_kit_of_too_many_corners_is_refused(monkeypatch, solids):
    monkeypatch.setattr("linkwork.limits.SOLID_CORNERS", 100)
    with pytest.raises(LinkworkError, match="corners of teeth, holes and edges"):
        solids(kit("four-bar"))
