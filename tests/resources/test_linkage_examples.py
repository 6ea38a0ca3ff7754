"""Each linkage of the gallery runs, and does what it is known for."""

from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Mechanism, load, measure, quantities
from linkwork.dynamics import Forces
from linkwork.kinematics.assemblies import assemblies
from linkwork.kinematics.measures import grashof
from linkwork.kinematics.posing import set_input
from linkwork.model.linkage import Linkage
from linkwork_resources import example, examples

LINKAGES = [name for name in examples() if isinstance(load(example(name)), Linkage)]


def mechanism(name):
    return Mechanism(load(example(name)))


def cycle(name, steps=720):
    return mechanism(name).simulate(steps=steps)


def kinds(name):
    return [group.kind for group in mechanism(name).structure.groups]


def test_the_gallery_is_full():
    assert len(LINKAGES) >= 22


@pytest.mark.parametrize("name", LINKAGES)
def test_it_is_described_and_moves_with_rigid_links(name):
    subject = mechanism(name)
    document = subject.document
    motion = subject.simulate(subject.cycle.end / 5 if subject.is_free else None, 90)
    assert document.title and document.description.endswith(").")
    assert not subject.findings
    assert subject.cycle.closes or subject.is_free or name == "watt"
    assert np.ptp(np.abs(motion.paths - motion.paths[:, :1])) > 0.01 * subject.size
    for link in document.links.values():
        for a, b in combinations(link.points, 2):
            drawn = abs(document.at(a) - document.at(b))
            lengths = np.abs(motion.path(a) - motion.path(b))
            assert lengths == pytest.approx(drawn, abs=1e-8 * subject.size)


def test_the_four_bar_is_a_crank_rocker():
    assert grashof(mechanism("four-bar")) == "crank-rocker"


def test_the_slider_crank_strokes_twice_its_crank():
    assert np.ptp(cycle("slider-crank").path("C").real) == pytest.approx(60)


def test_the_quick_return_comes_back_in_half_the_time():
    forwards = cycle("quick-return", 3600).velocity("R")[:-1, 0] > 0
    assert (~forwards).sum() / forwards.sum() == pytest.approx(2, abs=0.01)


def test_the_worm_has_ducked_before_the_bird_is_down():
    read = quantities(cycle("cam-automaton"))
    worm, bird = read["R.lift"].values, read["Q.lift"].values
    assert (worm.max(), worm[bird > 0.9 * bird.max()].max()) == pytest.approx((20, 0), abs=1e-9)


def test_the_carriage_goes_as_far_as_the_drives_pitch_circle_rolls():
    assert np.ptp(cycle("rack-and-pinion").path("P").real) == pytest.approx(18 * np.radians(350))


def test_the_film_goes_a_frame_at_a_time_and_is_mostly_still():
    film = mechanism("geneva-film-drive")
    assert measure(film.document)["film per frame"] == pytest.approx(4 * 4.75)
    assert np.mean(film.simulate(steps=4000).omega("cross") == 0) == pytest.approx(0.75, abs=0.01)


def test_the_scotch_yoke_moves_as_a_sine():
    motion = cycle("scotch-yoke")
    assert motion.path("Q").real == pytest.approx(100 + 25 * np.cos(motion.angle("crank")))


def test_watts_linkage_rocks_and_is_nearly_straight():
    watt = mechanism("watt")
    assert watt.cycle.forward and watt.cycle.backward
    path = watt.at(np.linspace(-0.5, 0.5, 101)).path("P")
    assert np.ptp(path.real) < np.ptp(path.imag) / 400


def test_hoekens_tip_is_nearly_straight_and_steady_for_half_a_turn():
    motion = cycle("hoeken")
    far_half = np.cos(motion.angle("crank")) <= 0
    path, speed = motion.path("P")[far_half], np.abs(motion.velocity("P")[far_half, 0])
    assert np.ptp(path.imag) < np.ptp(path.real) / 400
    assert speed.min() > 0.7 * speed.max()


def test_peaucelliers_line_is_straight():
    path = cycle("peaucellier").path("P")
    assert path.real == pytest.approx((100**2 - 42**2) / 70, abs=1e-9)
    assert np.ptp(path.imag) > 100


def test_jansens_leg_has_his_lengths_and_a_flat_stride():
    document = load(example("jansen"))
    lengths = {"OA": 15, "AB": 50, "AC": 61.9, "QB": 41.5, "QC": 39.3, "QD": 40.1, "BD": 55.8}
    lengths |= {"DE": 39.4, "CE": 36.7, "EF": 65.7, "CF": 49}
    for (a, b), length in lengths.items():
        assert abs(document.at(a) - document.at(b)) == pytest.approx(length)
    foot = cycle("jansen").path("F")
    down = foot.imag < foot.imag.min() + 1
    assert down.mean() > 0.4 and np.ptp(foot.real[down]) > 50 and np.ptp(foot.imag) > 20


def test_klanns_foot_strides_one_unit_in_half_a_turn_and_steps_high():
    foot = cycle("klann").path("F")
    assert foot[360] - foot[0] == pytest.approx(100, abs=0.5)
    assert np.abs(foot.imag[360:]).max() < 6 and foot.imag.max() > 45


@pytest.mark.parametrize("name", ["pinwheel-triad", "six-assembly-triad", "stephenson-six-bar"])
def test_it_is_one_triad(name):
    assert kinds(name) == ["triad"]


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_the_six_assembly_triad_has_six_at_every_angle(degrees):
    turned = set_input(load(example("six-assembly-triad")), 0, degrees)
    assert len(assemblies(Mechanism(turned)).poses) == 6


def test_the_double_butterfly_is_one_group_of_six_links():
    (group,) = mechanism("double-butterfly").structure.groups
    assert len(group.links) == 6


def test_the_geared_five_bar_closes_after_two_turns():
    motion = cycle("geared-five-bar")
    turned = [np.ptp(motion.angle(link)) / (2 * np.pi) for link in ("crank", "pinion")]
    assert turned == pytest.approx([2, 3])


def test_each_ram_of_the_excavator_works_its_own_joint():
    document = load(example("excavator"))
    joints = [("boom", None), ("stick", "boom"), ("bucket", "stick")]

    def angles(pose):
        return np.array([Mechanism(pose).drawn().angle(*joint)[0] for joint in joints])

    for ram in range(3):
        change = angles(set_input(document, ram, 0.05)) - angles(document)
        assert (np.abs(change) > 1e-6).tolist() == [joint == ram for joint in range(3)]


@pytest.mark.parametrize(
    ("name", "throw"), [("stephenson-valve-gear", 36), ("walschaerts-valve-gear", 44)]
)
def test_the_reverser_reverses_the_valve(name, throw):
    def valve_against_piston(degrees):
        motion = Mechanism(set_input(load(example(name)), 1, degrees)).simulate()
        assert motion.limit is None
        valve, piston = (np.fft.rfft(motion.path(p).real[:-1])[1] for p in ("valve", "piston"))
        return valve / piston

    forward, middle, backward = map(valve_against_piston, (0, throw / 2, throw))
    assert abs(forward.imag) > 0.7 * abs(forward)
    assert backward == pytest.approx(forward.conjugate(), rel=0.1)
    assert abs(middle.imag) < 0.05 * abs(forward.imag)


def test_stephensons_expansion_link_is_a_triad():
    groups = mechanism("stephenson-valve-gear").structure.groups
    assert [group.kind for group in groups if "expansion link" in group.links] == ["triad"]


def test_the_double_pendulum_falls_and_keeps_its_energy():
    energy = Forces(mechanism("double-pendulum").simulate(1.0, 60)).energy
    assert energy.kinetic.max() > 5 and np.ptp(energy.total) < 1e-6


def test_andrews_squeezer_reaches_the_published_state():
    motion = mechanism("andrews-squeezer").simulate(0.03, 1)
    assert motion.angle("crank")[-1] == pytest.approx(15.81077119629904, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "modes"), [("bounce-and-pitch-car", 4), ("four-bar-suspension", 2)]
)
def test_a_vehicle_is_drawn_at_rest_and_its_tyres_lift_at_speed(name, modes):
    vehicle = mechanism(name)
    for point in vehicle.document.points:
        drawn = vehicle.document.at(point)
        assert vehicle.rest.document.at(point) == pytest.approx(drawn, abs=1e-6 * vehicle.size)
    assert [0.8 < mode.hz < 15 for mode in vehicle.modes()] == modes * [True]
    fast = Mechanism(replace(vehicle.document, speed=15)).simulate(0.3, 300)
    assert Forces(fast).road_reactions["R" if modes == 2 else "F"].imag.min() == 0


def test_the_press_s_motor_gives_the_work_of_each_stroke():
    found = measure(load(example("crank-press")))
    assert found["mean torque"] * 2 * np.pi == pytest.approx(50_000 * 0.01, rel=0.02)
    assert 0.05 < found["fluctuation"] < 0.15


def test_the_lid_stays_shut_and_stays_open():
    hand = quantities(cycle("gas-strut-lid"))["grip.handle"].values[:360]
    assert hand[0] > 10 and hand[300] < -5 and np.abs(hand).max() < 50


def test_the_latch_snaps_shut_after_the_finger_lets_go():
    motion = cycle("toggle-latch", 3000)
    pushed = quantities(motion)["finger.torque"].values != 0
    assert motion.impacts[0].speed > 5 * np.abs(motion.omega("lever")[pushed]).max()
    assert motion.angle("lever")[-1] == pytest.approx(0, abs=1e-6)


def test_the_car_pitches_nose_up_and_then_nose_down():
    motion = mechanism("bounce-and-pitch-car").simulate(1.2, 120)
    pitch = np.degrees(motion.angle("body"))
    assert pitch.max() > 1 and pitch.min() < -1 and pitch.argmax() < pitch.argmin()


def test_the_engines_counterweight_cancels_half_of_the_primary_shaking_force():
    shaking = Forces(cycle("engine")).shaking[:-1]
    reciprocating = (0.45 + 0.6 / 3) * 0.043 * (100 * np.pi) ** 2
    primary = [2 * abs(np.fft.rfft(part)[1]) / len(part) for part in (shaking.real, shaking.imag)]
    assert primary == pytest.approx([reciprocating / 2] * 2, rel=1e-6)


def test_the_pick_and_place_dips_only_at_the_ends_of_its_way():
    grip = cycle("pick-and-place").path("grip")
    dipped = grip.imag < -15 - 1e-9
    assert (np.ptp(grip.real), np.ptp(grip.imag)) == pytest.approx((160, 40))
    assert set(grip.real[dipped].round(6)) == {0, 160}
