"""A vibration model, as the Design tab sees it."""

from collections import deque
from dataclasses import replace

from msgspec import structs

from linkwork.model.vibration import Vibration
from linkwork_app.design.host import Host, Picture
from linkwork_app.editing.memory import Memory
from linkwork_app.editing.workspace import Workspace
from linkwork_app.vibration.controller import VibrationController
from linkwork_app.vibration.view.options import Options
from linkwork_app.vibration.view.scenes import scenes


class VibrationHost(Host[Vibration]):
    def __init__(self, workspace: Workspace[Vibration], controller: VibrationController) -> None:
        super().__init__(workspace)
        self._controller = controller

    def view(self) -> Options:
        """Designs are compared by their rides, or else by their frequency responses."""
        options = self._controller.options
        rides = options.view in ("ride", "release", "speed")
        view = replace(options, mode=0, pull=None, hz=None, top_speed=None, magnification=1.0)
        return replace(view, view="ride" if rides else "frequency")

    def picture(self, view: Options, document: Vibration) -> Picture:
        scene = deque(scenes(document, view, Memory()), 1).pop()
        duration = document.duration or scene.duration or None
        return Picture(scene, structs.replace(document, duration=duration))
