"""The rows of a mechanism's structure: its findings, its freedoms and its groups."""

from collections.abc import Iterator

from linkwork.kinematics.findings import listed
from linkwork.kinematics.structure.groups import Group
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork_app.editing.command import Command
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.widgets.rows import Buttons, Heading, Note, Readout, Row

MOST_GROUPS = 12
MOST_FINDINGS = 4


def structure_rows(scene: LinkageScene, make_exact: Command) -> Iterator[Row]:
    mechanism = scene.mechanism
    if scene.run.trouble:
        yield Note(scene.run.trouble, "bad")
    for finding in (*mechanism.findings, *scene.summary.findings)[:MOST_FINDINGS]:
        yield Note(str(finding), "warning")
    if not make_exact.obstacle():
        yield Buttons([make_exact])
    yield Readout("Freedoms", str(mechanism.structure.mobility))
    yield Readout("Motors and actuators", str(len(scene.document.inputs)))
    if mechanism.structure.redundant:
        yield Readout("Redundant constraints", str(mechanism.structure.redundant))


def order_rows(scene: LinkageScene) -> Iterator[Row]:
    groups = scene.mechanism.structure.groups
    if groups[1:]:
        yield Heading("Groups, in the order of solving")
        for number, group in enumerate(groups[:MOST_GROUPS], start=1):
            yield Readout(f"{number}.  {group_title(group)}", members(group, scene.document))
        if rest := groups[MOST_GROUPS:]:
            yield Note(f"And {len(rest)} more.")


def group_title(group: Group) -> str:
    return f"Group of {len(group.links)}" if group.kind == "general" else group.kind.capitalize()


def members(group: Group, document: Linkage) -> str:
    """As "coupler and rocker". In a dyad with fewer links, a sliding block stands for each."""
    links = listed([Part("links", link) for link in group.links])
    if group.kind != "dyad" or group.links[1:]:
        return links
    for cam in (each for each in document.cams if each.follower in group.points):
        return f"{links or cam.follower} and its roller"
    if group.links:
        return f"{links} and a sliding block"
    return f"the sliding blocks at {listed([Part('points', name) for name in group.points])}"
