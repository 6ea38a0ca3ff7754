"""A document compiled into bodies, nodes and equations.

A pose is a column of complex values, one to a node. The first nodes are the document's points, in
order; the rest are the ends and centres of sliders' tracks, and angle nodes, which hold a body's
angle.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.geometry.angles import unit
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.multibody.clusters import GROUND, Clusters


@dataclass(eq=False)
class Body:
    """Links that move as one. Its generalised coordinates are those of its first place, and θ.

    The second place is the furthest from the first, `radius` away. θ is zero as drawn. A body of no
    links is a particle, which never turns.
    """

    links: tuple[str, ...]
    places: list[int]
    radius: float
    angle_node: int | None = None

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(Part("links", name) for name in self.links)


class Multibody:
    """The bodies of a linkage, and the nodes that say where they are.

    Links that are rigid together make one body, unless `merge` is off.
    """

    def __init__(self, document: Linkage, merge: bool = True) -> None:
        self.document = document
        points = {name: complex(*point.at) for name, point in document.points.items()}
        self.names = list(points)
        self.node_of = {name: node for node, name in enumerate(points)}
        self.drawn = list(points.values())
        self.angle_nodes: set[int] = set()
        self.holders: dict[int, list[Body]] = defaultdict(list)

        anchors = [n for n, point in document.points.items() if point.anchor and not point.road]
        clusters = Clusters(points, {n: link.points for n, link in document.links.items()})
        if merge:
            clusters.merge_rigid(anchors)
        else:
            clusters.add_ground(anchors)
        self.ground = self._body(clusters.links.pop(GROUND), clusters.points[GROUND])
        self.bodies = [self._body(links, clusters.points[n]) for n, links in clusters.links.items()]
        self.body_of = {link: body for body in (self.ground, *self.bodies) for link in body.links}

        self.extent = max(np.ptp(np.real(self.drawn or 0)), np.ptp(np.imag(self.drawn or 0))) or 1.0
        self.size: float = max((body.radius for body in self.bodies), default=0.0) or self.extent
        self.angle_node(self.ground)
        for body in self.bodies:
            if not body.radius:
                body.radius = self.size
                self.angle_node(body)

    def place(self, body: Body, drawn: complex) -> int:
        """A new node, for a place that a body carries."""
        self.drawn.append(drawn)
        node = len(self.drawn) - 1
        body.places.append(node)
        self.holders[node].append(body)
        return node

    def angle_node(self, body: Body) -> int:
        """The node that holds a body's angle."""
        if body.angle_node is None:
            body.angle_node = len(self.drawn)
            self.drawn.append(0j)
            self.angle_nodes.add(body.angle_node)
            self.holders[body.angle_node].append(body)
        return body.angle_node

    def carrier(self, link: str | None) -> Body:
        """A link's body; no link is the ground."""
        return self.ground if link is None else self.body_of[link]

    def turn(self, body: Body, values: Complexes) -> Complexes:
        """exp(iθ) of a body in each pose, given the values of all nodes (nodes, poses)."""
        if body.angle_node is not None:
            return unit(values[body.angle_node].real)
        if not body.links:
            return np.ones(values.shape[1], complex)
        first, second = body.places[:2]
        back = 1 / (self.drawn[second] - self.drawn[first])
        return np.asarray((values[second] - values[first]) * back, complex)

    def angle(self, body: Body, values: Complexes) -> Floats:
        """θ of a body in each pose. Only an angle node counts whole turns."""
        return (
            np.angle(self.turn(body, values))
            if body.angle_node is None
            else values[body.angle_node].real
        )

    def particle(self, node: int) -> Body:
        """A body for a point to be solved for by itself."""
        return Body((), [node], self.size)

    def parts(self, body: Body) -> tuple[Part, ...]:
        """A body's links, or a particle's point."""
        return body.parts or (self.point(body.places[0]),)

    def point(self, node: int) -> Part:
        return Part("points", self.names[node])

    def _body(self, links: list[str], points: set[str]) -> Body:
        places = [self.node_of[name] for name in sorted(points)]
        origin = self.drawn[places[0]] if places else 0j
        places[1:] = sorted(places[1:], key=lambda node: -abs(self.drawn[node] - origin))
        radius = abs(self.drawn[places[1]] - origin) if len(places) > 1 else 0.0
        body = Body(tuple(sorted(links)), places, radius)
        for node in places:
            self.holders[node].append(body)
        return body
