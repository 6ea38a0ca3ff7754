"""Which of Linkage's links are rigid bodies, and the points that they hold."""

from msgspec.structs import replace

from linkwork.formats.linkage2.source import Connector, Link, Source
from linkwork.model.parts import links
from linkwork.model.parts.gears import Gear
from linkwork.model.parts.points import Point
from linkwork.model.parts.sliders import Slider

GEAR_RADIUS = 30.0  # of a gear in no mesh, in the file's units


class Bodies:
    """The document's points and links, and the body that each of Linkage's links became."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.points = {
            each.name: Point(each.xy, each.anchor, each.tag.flag("draw"), colour=each.colour)
            for each in source.connectors
            if each.simulated
        }
        self.links: dict[str, links.Link] = {}
        self.sliders: list[Slider] = []
        self.ties: list[Gear] = []
        self.fixed: set[str] = set()  # bodies that no motor turns
        self._names: dict[Link, str] = {}
        self._joined: dict[Link, Link] = {}

        simulated = [link for link in source.links if link.simulated and self._holds_joints(link)]
        for link in simulated:
            self._join_fastened_gear(link)
        for link in simulated:
            if len(link.members) > 1 and not link.actuator:
                self.of(link)
        for link in simulated:
            if link.gear and isinstance(link.fastened, Connector):
                self._fix(link, link.fastened)

    def of(self, link: Link) -> str:
        """A link's body. Lone gears and actuators get one only here, when something needs it."""
        link = self._whole(link)
        if link not in self._names:
            self._names[link] = link.name
            points = self._barrel(link) if link.actuator else tuple(m.name for m in link.members)
            shape = links.Link(points, locked=link.tag.flag("locked"), colour=link.colour)
            if link.outline in ("polygon", "polyline"):
                shape = replace(shape, outline=link.outline)
            self.links[link.name] = shape
            if link.grounded:
                self.fixed.add(link.name)
        return self._names[link]

    def has(self, link: Link) -> bool:
        return self._whole(link) in self._names

    def _whole(self, link: Link) -> Link:
        while link in self._joined:
            link = self._joined[link]
        return link

    def _holds_joints(self, link: Link) -> bool:
        if not all(member.simulated for member in link.members):
            self.source.notes.add("Drawing points no longer belong to", link)
            link.members = [member for member in link.members if member.simulated]
        return bool(link.members)

    def _join_fastened_gear(self, link: Link) -> None:
        target, lone = link.fastened, link.gear and len(link.members) == 1
        if link.gear and not lone:
            self.source.notes.add("Taken as a rigid link that gears about its first point", link)
        if (
            lone
            and isinstance(target, Link)
            and target.simulated
            and link.members[0] in target.members
        ):
            if self._whole(target) is not link:
                self._joined[link] = target
                if link.caption:
                    self.source.notes.cosmetic(
                        "Now one body with the link that it was fastened to", link
                    )
        elif target and not (link.gear and isinstance(target, Connector)):
            self.source.notes.add("No longer fastened", link)

    def _fix(self, gear: Link, anchor: Connector) -> None:
        """Keep a gear that is fastened to an anchor from ever turning."""
        if not (anchor.anchor and anchor.simulated):
            self.source.notes.add("No longer fastened", gear)
            return
        name, centre = self.of(gear), gear.members[0]
        if name in self.fixed:
            return
        self.fixed.add(name)
        if centre.anchor:
            other = anchor.name if anchor.at != centre.at else self._anchor_beside(anchor, gear)
            body = self.links[name]
            self.links[name] = replace(body, points=(*body.points, other))
        else:
            frame = self.source.link_names.claim(f"{gear.name} frame")
            self.links[frame] = links.Link((anchor.name, self._anchor_beside(anchor, gear)))
            self.ties.append(Gear((frame, name), 1.0))

    def _anchor_beside(self, anchor: Connector, gear: Link) -> str:
        at = anchor.at + GEAR_RADIUS * self.source.scale
        return self._add_point(f"{gear.name} stop", at, anchor=True)

    def _barrel(self, actuator: Link) -> tuple[str, str]:
        """An actuator's cylinder as a body: pinned at one end, with the other sliding along it."""
        base, rod = sorted(actuator.members, key=lambda end: not end.motor)
        span = rod.at - base.at
        stroke = abs(actuator.tag.number("throw")) * self.source.scale or abs(span) / 2
        reach = span * (1 + 1.1 * stroke / (abs(span) or 1))
        tip = self._add_point(f"{actuator.name} tip", base.at + reach)
        self.sliders.append(Slider(rod.name, (base.name, tip)))
        return base.name, tip

    def _add_point(self, wanted: str, at: complex, anchor: bool = False) -> str:
        name = self.source.point_names.claim(wanted)
        self.points[name] = Point((at.real, at.imag), anchor)
        return name
