"""The same links, redrawn one pose after another as in a drag, merge as each drawing requires."""

from itertools import permutations

from linkwork.multibody.clusters import GROUND, Clusters

LINKS = {"AB": ("A", "B"), "BC": ("B", "C"), "CA": ("C", "A"), "CE": ("C", "E"), "DE": ("D", "E")}
DRAWN = {"A": 0j, "B": 3j, "C": 2 + 2j, "D": 6 + 0j, "E": 5 + 3j}
CASES = [
    ({}, "AD", ["", "AB BC CA", "CE", "DE"]),
    ({"B": 1 + 4j}, "AD", ["", "AB BC CA", "CE", "DE"]),
    ({"B": 2 + 2j}, "AD", ["", "AB", "BC", "CA", "CE", "DE"]),  # no triangle is left
    ({}, "ABD", ["AB BC CA", "CE", "DE"]),
    ({"E": 4 + 1j}, "ABD", ["AB BC CA CE DE"]),  # two bars in line
]


def test_what_was_merged_before_leaves_no_trace():
    for order in permutations(CASES, 3):
        for moved, anchors, expected in order:
            clusters = Clusters(DRAWN | moved, LINKS)
            clusters.merge_rigid(anchors)
            ground = clusters.links.pop(GROUND)
            merged = [ground, *sorted(map(sorted, clusters.links.values()))]
            assert [" ".join(sorted(links)) for links in merged] == expected
