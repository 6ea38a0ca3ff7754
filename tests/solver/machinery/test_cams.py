"""Cams, against closed forms and the geometry of their own profiles."""

import math

import ezdxf
import numpy as np
import pytest
import shapely
from msgspec.structs import replace

import linkwork
from linkwork import Force, Forces, LinkworkError, Mechanism, Segment, Slider, Spring, peaks
from linkwork.analysis.findings import examine
from linkwork.formats.making.blanks import Cut
from linkwork.formats.making.cams import cam_drawing
from linkwork.formats.making.dxf import save_dxf
from linkwork.formats.making.layout import laid_flat
from linkwork.kinematics.cam_edits import recut
from linkwork.model.cam_checks import least_radius, worst_pressure_angle
from linkwork.model.mass import mass_properties
from linkwork.model.parts.cams import cam_shape
from linkwork.model.programs import out_and_back
from linkwork_resources import example
from tests.solver.drawings import RPM
from tests.solver.machines import lift_of, rise_and_return, rocker, tappet

TIMES = np.linspace(0, math.tau, 50)


def shape_of(document):
    return cam_shape(document, document.cams[0])


def said(document):
    return " ".join(map(str, examine(Mechanism(document))[1]))


def test_a_sliding_follower_has_its_lift_and_the_textbook_pressure_angle():
    motion = Mechanism(tappet()).at(TIMES)
    lift, slope = lift_of(25, TIMES), (lift_of(25, TIMES + 1e-6) - lift_of(25, TIMES - 1e-6)) / 2e-6
    assert motion.path("Q") == pytest.approx(8 + 1j * (40 + lift))
    angle = linkwork.quantities(motion)["Q.pressure_angle"].values
    assert np.tan(np.radians(angle)) == pytest.approx(np.abs(slope - 8) / (40 + lift), abs=1e-7)


def test_a_swinging_follower_has_its_swing_and_one_assembly():
    mechanism = Mechanism(rocker())
    swing = mechanism.at(TIMES).angle("arm")
    assert np.degrees(swing - swing[0]) == pytest.approx(lift_of(15, TIMES), abs=1e-9)
    assert [group.kind for group in mechanism.structure.groups] == ["dyad"]
    assert len(linkwork.assemblies(mechanism).poses) == 1


def test_a_roller_beside_its_tappets_slot_follows_too():
    document = tappet()
    points = document.points | {"S": linkwork.Point((8, 60)), "Q": linkwork.Point((0, 40))}
    links = document.links | {"tappet": linkwork.Link(("Q", "R", "S"))}
    sliders = Slider("S", ("E", "F")), Slider("R", ("E", "F"))
    document = replace(document, points=points, links=links, sliders=sliders)
    assert Mechanism(document).at(TIMES).path("Q") == pytest.approx(1j * (40 + lift_of(25, TIMES)))


@pytest.mark.parametrize("machine", [tappet, rocker])
def test_the_roller_touches_the_exported_profile_all_the_way_round(machine, tmp_path):
    document = machine()
    save_dxf(cam_drawing(document, 0), tmp_path / "cam.dxf")
    (line,) = ezdxf.readfile(tmp_path / "cam.dxf").query('LWPOLYLINE[layer=="OUTLINES"]')
    places = [at.vec2 for at in ezdxf.path.make_path(line).flattening(1e-5)]
    centres = Mechanism(document).at(TIMES).path("Q") * np.exp(-1j * TIMES)
    gaps = shapely.distance(shapely.Polygon(places), shapely.points(centres.real, centres.imag))
    assert gaps == pytest.approx(document.cams[0].roller, abs=1e-4)
    assert len(laid_flat(document, Cut(8, 3)).shapes) > 3


@pytest.mark.parametrize("machine", [tappet, rocker])
def test_the_least_radius_is_that_of_circles_through_the_profile(machine):
    shape = shape_of(machine())
    a = shape.outline(7200)[0]
    b, c = np.roll(a, -1), np.roll(a, -2)
    curvatures = -2 * ((b - a).conj() * (c - b)).imag / np.abs((b - a) * (c - b) * (c - a))
    assert least_radius(shape).value == pytest.approx(1 / curvatures.max(), rel=1e-4)
    dense = np.degrees(shape.pressure_angle(np.linspace(0, math.tau, 200_000)))
    assert worst_pressure_angle(shape).value == pytest.approx(dense.max(), abs=1e-6)


def test_the_cam_pushes_along_its_normal_and_its_bearing_takes_that():
    motion = Mechanism(tappet(loads=(Force("R", (0, -50)),))).at(TIMES)
    forces, angle = Forces(motion), np.radians(motion.cams[0].pressure_angle().values)
    assert forces.pushes("cams")[0] == pytest.approx(50 / np.cos(angle))
    assert forces.reactions["A", "disc"] == pytest.approx(50j - forces.slot_reactions[0])
    assert np.abs(forces.slot_reactions[0]) == pytest.approx(50 * np.tan(angle))


def test_a_follower_that_would_have_to_be_pulled_is_named_with_where():
    # 1 kg under 10 m/s², at so many rad/s that it leaves where the deceleration is half its peak
    omega = math.sqrt(20 / (0.025 * math.tau / math.radians(120) ** 2))
    fast = (linkwork.Rotary("disc", "A", omega * 60 / math.tau),)
    assert not said(tappet(mass=1.0, gravity=(0, -10)))
    words = said(tappet(mass=1.0, gravity=(0, -10), inputs=fast))
    assert "Q would leave its cam from 70° to 110° and from 190° to 230°" in words


def test_undercut_is_named_with_where_and_the_outline_is_what_a_cutter_leaves():
    document = tappet(rise_and_return(25, span=50), offset=0, height=25, roller=15)
    shape = shape_of(document)
    tight = np.flatnonzero(shape.curvature(np.radians(np.arange(180.0))) > 1 / 15)
    assert "undercut from 35° to 45° and from 185° to 195°" in said(document)
    assert tight[[0, -1]] == pytest.approx([35, 45], abs=1)
    assert least_radius(shape).value < 0
    assert shapely.LinearRing(shape.outline()[0][:, None].view(float)).is_simple
    assert "undercut" in cam_drawing(document, 0).notes[0]


def test_a_jump_in_the_followers_speed_is_named_and_its_force_has_no_bound():
    document = tappet(rise_and_return(25, "linear"), mass=1.0, gravity=(0, -10))
    motion = Mechanism(document).simulate(steps=12)
    assert motion.path("Q").imag[:5] == pytest.approx(40 + 6.25 * np.arange(5))
    assert "changes its speed in no time at 0° and 120°" in said(document)
    assert peaks(motion, "Q.contact_force") == {"Q.contact_force": math.inf}
    assert "would strike it" in said(replace(document, inputs=()))


def test_a_corner_is_found_with_one_step_of_a_shaft_that_goes_to_and_fro():
    rocking = linkwork.Rotary("disc", "A", program=out_and_back("harmonic", 2, 100))
    cam = Segment("dwell", 50), Segment("linear", 100, 9), Segment("cycloidal", 210, -9)
    motion = Mechanism(tappet(cam, inputs=(rocking,))).simulate(steps=1)
    assert peaks(motion, "Q.ay") == {"Q.ay": math.inf}


def test_a_brief_lift_into_a_stop_locks_it():
    rise, fall = (Segment("linear", 0.3, move) for move in (120, -120))
    cam = Segment("dwell", 101.2), rise, fall, Segment("dwell", 258.2)
    lock = Mechanism(tappet(cam, roller=0)).cycle.forward
    assert math.degrees(lock.time) == pytest.approx(101.2 + 0.3 * 80 / 120)


@pytest.mark.parametrize("machine", [tappet, rocker])
def test_a_corner_has_no_radius_and_no_bound_to_its_acceleration(machine):
    """Only the end of this rise is sudden, so the profile has one corner, which is convex."""
    ramp, dwell = Segment("ramp", 40), Segment("dwell", 80)
    program = ramp, Segment("linear", 80, 12), dwell, Segment("cycloidal", 160, -15)
    document = replace(machine(), cams=(replace(machine().cams[0], program=program),))
    formulas = [f"{e}(Q.{n})" for n in ("curvature", "lift_acceleration") for e in ("max", "min")]
    tightest, flattest, most, least = linkwork.measure(document, *formulas).values()
    convex = shape_of(document).outwards > 0
    assert (tightest == math.inf, flattest == -math.inf) == (convex, not convex)
    on_the_ramp = 12 / math.radians(80) / math.radians(40)
    assert (most, least) == (pytest.approx(on_the_ramp), -math.inf)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (tappet(rise_and_return(25)[:3]), "The cam of Q has spans of 300° in all"),
        (tappet((Segment("cycloidal", 360, 5),)), "leaves it 5 mm from where it began"),
        (tappet(rise_and_return(-60)), "Q loses its cam from 70° to 230°"),
        (tappet(roller=60), "The roller of Q would reach the cam's axis"),
        (replace(tappet(), sliders=()), "Nothing keeps Q on its cam"),
    ],
)
def test_a_cam_that_cannot_work_is_named(document, words):
    with pytest.raises(LinkworkError, match=words):
        Mechanism(document).simulate()


@pytest.mark.parametrize("machine", [tappet, rocker])
def test_the_base_circle_is_set_and_then_kept_by_other_changes(machine):
    document = linkwork.set_base_radius(linkwork.set_input(machine(), 0, 50), 0, 45)
    assert np.abs(shape_of(document).outline()[0]).min() == pytest.approx(45)
    anchor = "E" if machine is tappet else "D"
    to = {anchor: document.at(anchor) + 6}
    direct = linkwork.move_anchors(document, to)
    roundabout = linkwork.move_anchors(
        linkwork.move_anchors(document, {anchor: to[anchor] - 9}), to
    )
    assert roundabout.at("Q") == pytest.approx(direct.at("Q"))
    for changed in (
        direct,
        linkwork.set_length(document, "Q", "R" if machine is tappet else "D", 70),
        recut(document, 0, roller=3.0),
        recut(document, 0, program=rise_and_return(-8)),
    ):
        assert shape_of(changed).base_radius == pytest.approx(45)
        assert changed.cams[0].phase == pytest.approx(50)


def test_a_cam_that_is_cut_from_stock_weighs_what_its_profile_holds():
    document = tappet((Segment("dwell", 360),), offset=0, height=36)
    disc = linkwork.Link(("A",), stock=linkwork.Stock(8000, 5, 10))
    found = mass_properties(replace(document, links=document.links | {"disc": disc}), "disc")
    mass = 8000 * 0.005 * math.pi * 0.03**2
    assert found == pytest.approx((mass, 0, mass * 0.03**2 / 2), rel=1e-5)
    undercut = replace(
        tappet(rise_and_return(25, span=50), roller=30), links=document.links | {"disc": disc}
    )
    area = shapely.Polygon(shape_of(undercut).outline()[0][:, None].view(float)).area
    assert mass_properties(undercut, "disc").mass == pytest.approx(8000 * 5e-9 * area, rel=1e-3)


def test_a_spring_swings_a_free_cam_with_the_inertia_of_its_follower():
    # A harmonic rise and return is s = 10 (1 − cos θ), so at θ = 0 the stiffness is F × 10 mm.
    program = Segment("harmonic", 180, 20), Segment("harmonic", 180, -20)
    document = tappet(program, mass=2.0, inputs=(), springs=(Spring(("R", "F"), 500, 120),))
    (mode,) = Mechanism(document).modes()
    assert mode.omega == pytest.approx(math.sqrt(20 * 0.01 / 2e-3))


def test_a_cam_takes_a_triad_where_a_motor_on_its_arm_would():
    triad = linkwork.load(example("pinwheel-triad"))
    motor, *others = triad.inputs
    held = tuple(replace(each, rpm=0.0) for each in others)
    tip = triad.links[motor.link].points[1]
    axis = triad.at(tip) - 0.8j * (triad.at(tip) - triad.at(motor.about))
    cammed = replace(
        triad,
        points=triad.points | {"Z": linkwork.Point((axis.real, axis.imag), True)},
        links=triad.links | {"disc": linkwork.Link(("Z",))},
        cams=(linkwork.Cam("disc", "Z", tip, 0.0, rise_and_return(20)),),
        inputs=(linkwork.Rotary("disc", "Z", RPM), *held),
    )
    times = np.linspace(0, 3, 7)
    driven = Mechanism(replace(triad, inputs=(replace(motor, rpm=RPM), *held)))
    expected = driven.at(np.radians(lift_of(20, times))).paths
    assert Mechanism(cammed).at(times).paths[:-1] == pytest.approx(expected, abs=1e-7)


def test_a_pose_that_was_not_found_has_no_contact_and_draws_no_warning():
    document = tappet()
    contact = cam_shape(document, document.cams[0]).contact(np.array([0.0, np.nan]), 2)
    assert np.isnan(contact.normal).tolist() == [False, True]
