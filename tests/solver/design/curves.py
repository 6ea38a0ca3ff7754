"""The curves of random mechanisms, worked out here from their links' lengths alone."""

import numpy as np
import shapely

TURN = np.exp(2j * np.pi * np.arange(360) / 360)
TOGGLE = np.cos(np.radians(21))


def pairs(places):
    return tuple((float(z.real), float(z.imag)) for z in places)


def diagonal(places):
    return np.hypot(np.ptp(places.real), np.ptp(places.imag))


def rms_miss(places, path):
    """In per cent of the diagonal."""
    gaps = shapely.distance(shapely.points(pairs(places)), shapely.LineString(pairs(path)))
    return 100 * np.sqrt(np.mean(gaps**2)) / diagonal(places)


def elbow(rng, start, end):
    """Where two random links from two paths meet, or None if they come near a toggle."""
    near, far = rng.uniform(1, 6, 2)
    span = np.abs(end - start)
    if np.abs((near**2 + far**2 - span**2) / (2 * near * far)).max() > TOGGLE:
        return None
    angle = np.arccos((near**2 + span**2 - far**2) / (2 * near * span))
    return start + near * (end - start) / span * np.exp(1j * rng.choice([-1, 1]) * angle)


def carried(rng, start, end):
    """The path of a random place on a link."""
    return start + (end - start) * complex(rng.uniform(-1, 2), rng.uniform(-1.5, 1.5))


def four_bar(rng):
    """The two pins of its ground, crank, coupler and rocker."""
    while True:
        a, b, d = 0 * TURN, rng.uniform(0.5, 4) * TURN, rng.uniform(0.5, 6) + 0 * TURN
        if (c := elbow(rng, b, d)) is not None:
            return [(a, d), (a, b), (b, c), (d, c)]


def placed(rng, pen, links):
    """Forty places on a curve, turned at random, or None if a link dwarfs it."""
    places = pen[::9] * np.exp(2j * np.pi * rng.random())
    longest = max(abs(a[0] - b[0]) for link in links for a in link for b in link)
    return places if longest < 4.8 * diagonal(places) else None


def four_bar_curve(seed):
    rng = np.random.default_rng(seed)
    while True:
        _, crank, coupler, rocker = four_bar(rng)
        pen = carried(rng, *coupler)
        if (places := placed(rng, pen, [crank, (*coupler, pen), rocker])) is not None:
            return places


def six_bar_curve(seed):
    """Stephenson's third and first, and Watt's first on the crank and on the rocker, in turn."""
    rng, hosts = np.random.default_rng(seed), [(2, 0), (1, 3), (2, 1), (2, 3)][seed % 4]
    while True:
        links = four_bar(rng)
        ends = [carried(rng, *links[host]) for host in hosts]
        if (pin := elbow(rng, *ends)) is None:
            continue
        for host, end in zip(hosts, ends, strict=True):
            links[host] += (end,)
        pen = carried(rng, ends[0], pin)
        links += [(ends[0], pin, pen), (ends[1], pin)]
        if (places := placed(rng, pen, links[1:])) is not None:
            return places
