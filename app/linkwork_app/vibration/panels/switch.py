"""The row of views over the canvas."""

from PySide6.QtCore import Slot

from linkwork_app.vibration.controller import VibrationController
from linkwork_app.vibration.view.options import View
from linkwork_app.widgets.controls import Segments

NAMED_MODES = 3  # with more, one button stands for whichever the table has chosen


class ViewSwitch(Segments):
    def __init__(self, controller: VibrationController) -> None:
        super().__init__()
        self.controller = controller
        self.chosen.connect(self._watch)
        controller.context.scene_changed.connect(self._refresh)
        self._refresh()

    @Slot()
    def _refresh(self) -> None:
        options, scene = self.controller.options, self.controller.scene
        count = len(scene.modes) if scene else 0
        mode = max(min(options.mode, count - 1), 0)
        on_road = self.controller.document.touches_road
        views: list[tuple[View, str, bool]] = [
            ("ride", "Ride" if on_road else "Response", True),
            ("release", "Let go", options.pull is not None),
            ("modes", "All modes", count > 1),
            ("frequency", "Frequency", count > 0),
            ("speed", "Speed", on_road),
            ("spectra", "Spectra", bool(self.controller.document.ground)),
        ]
        choices = [((view, mode), title) for view, title, offered in views if offered]
        modes = range(count) if count <= NAMED_MODES else [mode]
        after = 1 + (options.pull is not None)
        choices[after:after] = [(("mode", index), f"Mode {index + 1}") for index in modes]
        self.show_options(choices, (options.view, mode))

    @Slot(object)
    def _watch(self, choice: tuple[View, int]) -> None:
        self.controller.play(view=choice[0], mode=choice[1])
