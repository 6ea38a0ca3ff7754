"""Properties of mechanisms grown from random groups."""

import cmath
from functools import lru_cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from linkwork import Actuator, Gear, Link, Mechanism, Rotary, Slider
from linkwork.multibody.equations import Equations
from tests.solver.drawings import RPM, Grower, mapped, paths, shuffled, stretch
from tests.solver.machines import scipy_spline

few = settings(max_examples=20)
seeds = st.integers(0, 10**6)
counts = st.integers(1, 4)


def misses(document, at, time):
    """Every constraint, written afresh on the points alone. `at` has each point's places."""
    found = []
    for link in document.links.values():
        a, b, *others = link.points
        found.append(abs(at[b] - at[a]) - abs(document.at(b) - document.at(a)))
        for c in others:
            shape = (document.at(c) - document.at(a)) / (document.at(b) - document.at(a))
            gap = at[a] + shape * (at[b] - at[a]) - at[c]
            found += [gap.real, gap.imag]
    for slider in document.sliders:
        if slider.curve:
            found.append(off_spline(document, at, slider))
            continue
        a, b = (at[name] for name in slider.along)
        if slider.radius:
            centre = (a + b) / 2 + 1j * (b - a) * np.sqrt(slider.radius**2 / abs(b - a) ** 2 - 0.25)
            found.append(abs(at[slider.point] - centre) - slider.radius)
        else:
            found.append(((at[slider.point] - a) / (b - a)).imag * abs(b - a))
    for drive in document.inputs:
        if isinstance(drive, Actuator):
            a, b = drive.between
            if drive.program:
                out = travel(drive.program, drive.phase * np.pi, time)
            else:
                out = drive.stroke * (1 - np.cos(2 * np.pi * drive.cpm * time / 60)) / 2
            found.append(abs(at[a] - at[b]) - abs(document.at(a) - document.at(b)) - out)
        else:
            tip = document.links[drive.link].points[1]
            found.append((at[tip] * cmath.rect(1, -time) / document.at(tip)).imag * 10)
    return np.array([*found, *machine_misses(document, at, time)])


def machine_misses(document, at, time):
    """Those of the cams, racks and Geneva wheels. The crank turns a radian a second."""

    def slid(point):
        start, end = next(s.along for s in document.sliders if s.point == point and s.along)
        now = ((at[point] - at[start]) / (at[end] - at[start])).real
        chord = document.at(end) - document.at(start)
        return (
            (now - ((document.at(point) - document.at(start)) / chord).real) * abs(chord),
            start,
            end,
        )

    for cam in document.cams:
        lift = travel(cam.program, cam.phase, np.degrees(time))
        if arm := cam.arm(document):
            yield 50 * np.angle(turn(document, at, arm) / cmath.rect(1, np.radians(lift)))
        else:
            yield slid(cam.follower)[0] - lift
    for rack in document.racks:
        way, start, end = slid(rack.point)
        slot = (at[end] - at[start]) / (document.at(end) - document.at(start))
        spin = turn(document, at, rack.link) / slot
        yield (
            way - rack.radius * time
            if rack.link == "L0"
            else 50 * np.angle(spin * np.exp(-1j * way / rack.radius))
        )
    for gear in document.gears:
        start, end = (geneva_angle(gear.geneva, np.radians(gear.phase) + t) for t in (0, time))
        yield 50 * np.angle(turn(document, at, gear.links[1]) / cmath.rect(1, end - start))


def turn(document, at, link):
    a, b = document.links[link].points[:2]
    return (at[b] - at[a]) / (document.at(b) - document.at(a))


def travel(program, start, elapsed):
    """Of a harmonic rise, a cycloidal return and perhaps a dwell."""
    rise, fall = program[:2]
    places = np.array([start, start + elapsed]) % sum(each.span for each in program)
    up, down = np.clip([places / rise.span, (places - rise.span) / fall.span], 0, 1)
    lifts = (1 - np.cos(np.pi * up)) / 2 - down + np.sin(2 * np.pi * down) / (2 * np.pi)
    return rise.move * (lifts[1] - lifts[0])


def geneva_angle(slots, driver):
    laps = round(driver / (2 * np.pi))
    half, crank = np.pi / 2 - np.pi / slots, np.sin(np.pi / slots)
    angle = np.clip(driver - 2 * np.pi * laps, -half, half)
    return (
        -np.arctan(crank * np.sin(angle) / (1 - crank * np.cos(angle))) - laps * 2 * np.pi / slots
    )


def off_spline(document, at, slider):
    spline, pin = document.curves[slider.curve], at[slider.point]
    if spline.link:
        origin = document.links[spline.link].points[0]
        pin = document.at(origin) + (pin - at[origin]) / turn(document, at, spline.link)
    curve, chords, places = traced(spline)
    chord = chords[np.abs(places - pin[0]).argmin()]
    for _ in range(5):
        gap, tangent = pin[0] - curve(chord), curve(chord, 1)
        chord += (gap / tangent).real / (
            1 - (gap * curve(chord, 2).conj()).real / abs(tangent) ** 2
        )
    return ((pin - curve(chord)) / curve(chord, 1)).imag * abs(curve(chord, 1))


@lru_cache(maxsize=4)
def traced(spline):
    curve = scipy_spline([complex(*place) for place in spline.through], spline.closed)
    return curve, (chords := np.linspace(0, curve.x[-1], 400)), curve(chords)


def creep(document, times):
    """Plain continuation in small steps, with differences for a Jacobian, while it can go on."""
    names = [name for name, point in document.points.items() if not point.anchor]
    z = before = np.array([document.at(name) for name in names])
    nudges = 1e-6 * np.hstack((np.zeros((len(z), 1)), np.eye(len(z)), 1j * np.eye(len(z))))
    still = {name: np.full(nudges.shape[1], document.at(name)) for name in document.points}
    for time in times:
        z, before = 2 * z - before, z
        for _ in range(12):
            found = misses(
                document, still | dict(zip(names, z[:, None] + nudges, strict=True)), time
            )
            if np.abs(found[:, 0]).max() < 1e-10:
                break
            step = np.linalg.solve((found[:, 1:] - found[:, :1]) / 1e-6, found[:, 0])
            z = z - step[: len(z)] - 1j * step[len(z) :]
        else:
            return
        yield dict(zip(names, z, strict=True))


@settings(max_examples=10)
@given(seeds, st.integers(1, 3))
def test_it_agrees_with_plain_continuation(seed, count):
    assert_agrees_with_plain_continuation(Grower(seed).grown(count, Grower.EVERY))


@pytest.mark.parametrize("kind", Grower.MACHINES)
def test_each_joint_of_a_machine_agrees_with_plain_continuation(kind):
    assert_agrees_with_plain_continuation(Grower(3).grown(1, [kind]))


def assert_agrees_with_plain_continuation(document):
    mechanism = Mechanism(document)
    times = np.linspace(0, min(0.97 * mechanism.cycle.end, 6.3), 300)
    ours, crept = paths(mechanism.at(times)), list(creep(document, times))
    assert len(crept) == len(times)
    for name in crept[0]:
        assert ours[name] == pytest.approx([pose[name] for pose in crept], abs=1e-6)


@few
@given(seeds, counts)
def test_steps_order_scale_rotation_and_offset_change_nothing(seed, count):
    document, random = Grower(seed).grown(count, Grower.EVERY), np.random.default_rng(seed)
    factor = cmath.rect(10 ** random.uniform(-4, 4), random.uniform(0, 7))
    shift = factor * 1e4 * random.normal()
    one = Mechanism(document).simulate(7, 7)
    other = Mechanism(shuffled(mapped(document, factor, shift), random)).simulate(7, 700)
    assert (one.limit and one.limit.time) == pytest.approx(
        other.limit and other.limit.time, abs=1e-6
    )
    for name, path in paths(one).items():
        assert (other.path(name)[::100] - shift) / factor == pytest.approx(path, abs=1e-6)
    for name in document.links:
        turned, alike = one.angle(name), other.angle(name)[::100]
        assert alike - alike[0] == pytest.approx(turned - turned[0], abs=1e-6)


@few
@given(seeds, counts)
def test_nothing_stretches_from_lock_to_lock(seed, count):
    mechanism = Mechanism(Grower(seed).grown(count, Grower.EVERY))
    motion = mechanism.at(np.linspace(mechanism.cycle.start, mechanism.cycle.end, 500))
    assert mechanism.runs
    assert mechanism.structure.mobility == len(mechanism.document.inputs)
    assert stretch(mechanism.document, paths(motion)) < 1e-9 * mechanism.size


@few
@given(seeds, counts)
def test_rates_are_the_derivatives_of_the_positions(seed, count):
    mechanism = Mechanism(Grower(seed).grown(count, Grower.EVERY))
    cycle = mechanism.cycle
    step = 1e-5 * min(cycle.end - cycle.start, 2 * np.pi)
    motion = mechanism.at(0.59 * cycle.start + 0.41 * cycle.end + step * np.array([-1, 0, 1]))
    measures = [(motion.position, motion.velocity, motion.acceleration, n) for n in paths(motion)]
    measures += [(motion.angle, motion.omega, motion.alpha, n) for n in mechanism.document.links]
    for *functions, name in measures:
        value, rate, second = (function(name) for function in functions)
        for lower, higher in ((value, rate), (rate, second)):
            within = 1e-4 * (1 + np.abs(higher).max())
            assert higher[1] == pytest.approx((lower[2] - lower[0]) / (2 * step), abs=within)


@few
@given(seeds, counts)
def test_every_jacobian_and_acceleration_term_matches_finite_differences(seed, count):
    structure = Mechanism(Grower(seed).grown(count, Grower.EVERY)).structure
    multibody, random, h = structure.multibody, np.random.default_rng(seed), 1e-3
    equations = Equations(
        multibody, multibody.bodies, structure.multibody.constraints, set(multibody.ground.places)
    )
    q, rates = (
        equations.drawn() * k + random.normal(size=(3 * len(multibody.bodies), 1)) for k in (1, 0)
    )
    time = np.array([0.3])

    def residual(q, time):
        return equations.at(q, equations.given(structure.drawn, time)).residual

    pose = equations.at(q, equations.given(structure.drawn, time))
    nudges, times = 1e-5 * np.eye(len(q)), time.repeat(len(q))
    slopes = (residual(q + nudges, times) - residual(q - nudges, times)) / 2e-5
    assert pose.jacobian[0] == pytest.approx(slopes, abs=1e-6)

    before, now, after = (residual(q + k * h * rates, time + k * h) for k in (-1, 0, 1))
    first, second = (equations.given(0 * structure.drawn, time, order) for order in (1, 2))
    assert slopes @ rates - pose.nu(first) == pytest.approx((after - before) / (2 * h), abs=1e-4)
    bend = (before - 2 * now + after) / h**2
    assert -pose.gamma(rates, first, second) == pytest.approx(bend, abs=1e-4)


@few
@given(seeds, st.sampled_from(Grower.GROUPS))
def test_each_group_is_recognised(seed, kind):
    group, *_ = Mechanism(Grower(seed).grown(1, [kind])).structure.groups
    expected = "triad" if kind in Grower.TRIADS else "tetrad" if kind == "tetrad" else "dyad"
    assert group.kind == expected


@settings(max_examples=60)
@given(seeds, counts)
def test_a_half_edited_document_gets_a_diagnosis(seed, count):
    document = mangled(Grower(seed).grown(count, Grower.EVERY), np.random.default_rng(seed))
    mechanism = Mechanism(document)
    for finding in mechanism.findings:
        assert finding.problem
        assert finding.remedy
        assert set(finding.parts) <= {part for part, _ in document.parts()}
    if mechanism.runs:
        assert stretch(document, paths(mechanism.simulate(steps=50))) < 2e-7 * mechanism.size
    else:
        assert mechanism.findings[0].blocks


def mangled(document, random):
    """A few careless edits: parts removed or added, points stacked, anchors toggled."""
    for _ in range(random.integers(1, 4)):
        a, b, c = (str(name) for name in random.choice(list(document.points), 3))
        one, other = (str(name) for name in random.choice(list(document.links), 2))
        points, links, pins = document.points, document.links, document.links[one].points
        edits = (
            {"links": {**links, f"{a}-{b}": Link(tuple({a: 0, b: 0}))}},
            {"links": {**links, one: Link((pins[0],)), "spare": Link((a, "P0")[a == "P0" :])}},
            {"links": {name: link for name, link in links.items() if name != one} or links},
            {"points": {**points, a: replace(points[a], anchor=not points[a].anchor)}},
            {"points": {**points, a: replace(points[a], at=points[b].at)}},
            {"sliders": (*document.sliders, Slider(a, (b, c)))},
            {"sliders": document.sliders[1:]},
            {"gears": (*document.gears, Gear((one, other), float(random.integers(-2, 3))))},
            {"inputs": (*document.inputs, Rotary(one, pins[0], RPM, random.choice([None, other])))},
            {"inputs": (*document.inputs, Actuator((a, b), 5, RPM * random.integers(2)))},
            {"inputs": document.inputs[1:]},
        )
        document = replace(document, **edits[random.integers(len(edits))])
    return document
