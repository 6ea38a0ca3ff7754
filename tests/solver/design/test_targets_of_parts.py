"""Parameters of forces, stops, cams and programs, and of what is fitted to a plate."""

import cmath
import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

import linkwork
from linkwork import LinkworkError, Part
from linkwork import make_parameter as make
from linkwork import parameter_values as values
from linkwork import set_parameters as setting
from linkwork.geometry.transforms import Transform
from linkwork.kinematics.recutting import recut
from linkwork.model.edits.parts import change
from linkwork.model.edits.placing import converted, transformed
from linkwork.model.edits.programs import set_program
from linkwork.model.parts.loads import Force
from linkwork.model.parts.markers import Marker
from linkwork.model.parts.springs import Spring, two_rates
from linkwork.model.parts.stops import Stop
from linkwork.model.programs import Segment
from linkwork_resources import example
from tests.solver.design.designs import at, designed
from tests.solver.drawings import drawing, four_bar, places

# Its first cam lifts R by 20 in 100°, dwells for 50°, returns in 90°, and dwells for 120°.
CAM = designed(
    linkwork.load(example("cam-automaton")),
    {"travel": "range(R.y)", "nearest": "min(distance(A, R))", "speed": "max(R.vy)"},
    lift=at("cams", 0, "program", 0, "move", bounds=(10, 30)),
    rise=at("cams", 0, "program", 0, "span"),
    phase=at("cams", 0, "phase"),
    base=at("cams", 0, "base_radius"),
    roller=at("cams", 0, "roller"),
)
PUSHED = replace(four_bar(20, 70, 60, 80, 1), loads=(Force("C", (-10.0, 0.0)),))


def mirrored(document):
    return transformed(document, [*dict(document.parts())], Transform(0, -1, mirrored=True))


def test_a_cam_is_cut_anew_on_its_own_base_circle():
    wanted = {"lift": 14, "rise": 120, "phase": 70, "base": 30, "roller": 5}
    direct = setting(CAM, wanted)
    assert values(direct) == pytest.approx(wanted)
    assert [(each.span, each.move) for each in direct.cams[0].program] == [
        (120, 14),
        (30, 0),
        (90, -14),
        (120, 0),
    ]
    speed = 4 * math.pi / (4 + math.pi) * 14 / 1.0  # modified sine's peak; 120° take a second
    assert linkwork.measure(direct) == pytest.approx({"travel": 14, "nearest": 35, "speed": speed})
    stepped = setting(CAM, {"lift": 25, "rise": 60, "phase": 130})
    for name, value in reversed(wanted.items()):
        before, stepped = values(stepped), setting(stepped, {name: value})
        assert values(stepped) == pytest.approx(before | {name: value})
    assert places(stepped) == pytest.approx(places(direct)) and stepped.cams == direct.cams


def test_a_sweep_of_a_lift_and_a_span_that_leaves_no_room():
    found = linkwork.sweep(CAM, {"lift": [12], "rise": [100, 170]})
    assert found.measures["travel"][0, 0] == pytest.approx(12)
    assert "leave room" in found.failures[0, 1]


def test_a_segment_keeps_its_parameter_through_edits():
    assert values(converted(CAM, "cm"))["lift"] == pytest.approx(2)
    flipped = mirrored(CAM)
    assert flipped.parameters["lift"] == at("cams", 0, "program", 3, "move", bounds=(-30, -10))
    rise, dwell, fall, _ = CAM.cams[0].program
    waiting = Segment("dwell", 60.0)
    later = recut(CAM, 0, program=(waiting, rise, dwell, fall, waiting))
    assert values(later) == pytest.approx(values(CAM))
    assert "lift" not in recut(CAM, 0, program=(Segment("dwell", 360.0),)).parameters


def test_a_lift_is_shared_with_a_copy_but_not_with_its_image():
    parts = [*dict(CAM.parts())]
    assert linkwork.repeat(CAM, parts, 2).unshared == ["phase"]
    assert "lift" in linkwork.repeat(CAM, parts, 2, mirror="left-right").unshared


def test_a_program_that_came_back_still_does():
    program = Segment("cycloidal", 1.0, 40.0), Segment("dwell", 1.0), Segment("linear", 1.0, -40.0)
    document, name = make(set_program(PUSHED, 0, program), ("inputs", 0, "program", 0, "move"))
    assert document.parameters[name].max == 70
    assert [each.move for each in setting(document, {name: 55}).inputs[0].program] == [55, 0, -55]
    with pytest.raises(LinkworkError, match="no number to vary"):
        make(document, ("inputs", 0, "program", 1, "move"))


def test_a_force_turns_past_half_a_turn_and_keeps_its_size():
    document, direction = make(PUSHED, ("loads", 0, "direction"))
    document, size = make(document, ("loads", 0, "size"))
    changed = setting(setting(document, {direction: 200}), {size: 4})
    assert complex(*changed.loads[0].value) == pytest.approx(cmath.rect(4, math.radians(200)))
    assert values(changed) == pytest.approx({direction: 200, size: 4})
    flipped = mirrored(changed)
    each = flipped.parameters[direction]
    assert np.array([each.min, each.max]) - values(flipped)[direction] == pytest.approx([-10, 50])
    with pytest.raises(LinkworkError, match="above zero"):
        setting(document, {size: 0})
    with pytest.raises(LinkworkError, match="both decide"):
        make(document, ("loads", 0, "value", 1))


def test_a_mirror_takes_a_stop_s_limit_to_the_other_side():
    stopped = replace(PUSHED, stops=(Stop("DC", "D", min=-20.0),))
    flipped = mirrored(designed(stopped, end=at("stops", 0, "min", bounds=(-50, -10))))
    assert flipped.parameters == {"end": at("stops", 0, "max", bounds=(10, 50))}


@pytest.mark.parametrize("fourth", [5 + 35j, 25 + 12j, 60 + 0.5j])
def test_what_is_fitted_to_a_plate_keeps_no_trace_of_the_way(fourth):
    plate = drawing({"A": 0}, {"B": 40, "C": 45 + 30j, "D": fourth}, "ABCD")
    plate = change(plate, Part("links", "ABCD"), centre=(20.0, 3.0))
    markers = {"m": Marker((30.0, 25.0), link="ABCD"), "n": Marker((10.0, 0.0), link="ABCD")}
    plate, end = designed(replace(plate, markers=markers), p="AC", q="BC"), {"p": 50, "q": 30}

    def fitted(document):
        return [*document.links["ABCD"].centre, *document.markers["m"].at]

    direct = setting(plate, end)
    assert direct.markers["n"].at == pytest.approx((10, 0)) and fitted(direct) != fitted(plate)
    for p, q in itertools.product((25, 40), (20, 60)):
        assert fitted(setting(setting(plate, {"p": p, "q": q}), end)) == pytest.approx(
            fitted(direct)
        )


def test_bump_and_rebound_are_two_parameters_and_a_row_keeps_its_own():
    springs = (Spring(("A", "C"), 1.0, 5.0, damping_table=two_rates(3.0, 7.0)),)
    document, name = make(replace(PUSHED, springs=springs), ("springs", 0, "rebound"))
    assert setting(document, {name: 9}).springs[0].damping_table == two_rates(3, 9)
    document, name = make(document, ("springs", 0, "damping_table", 2, 1))
    table = (-1.0, -7.0), (0.0, 0.0), (0.5, 2.0), (1.0, 3.0)
    assert values(change(document, Part("springs", 0), damping_table=table)) == {name: 3}
