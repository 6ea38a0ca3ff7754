"""From a vibration document to its scenes."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.model.vibration import Vibration
from linkwork_app.editing.memory import Memory
from linkwork_app.modal.oscillation import free
from linkwork_app.vibration.view import mode_views, ride
from linkwork_app.vibration.view.options import Options, View
from linkwork_app.vibration.view.request import ViewRequest, diagram, is_large
from linkwork_app.vibration.view.scene import VibrationScene

VIEWS: dict[View, Callable[[ViewRequest], Iterator[VibrationScene]]] = {
    "ride": ride.ride,
    "release": ride.release,
    "speed": ride.speeds,
    "mode": mode_views.one_mode,
    "modes": mode_views.all_modes,
    "frequency": mode_views.steady,
}


def scenes(document: Vibration, options: Options, memory: Memory) -> Iterator[VibrationScene]:
    """Growing scenes of the view that the options choose."""
    request = ViewRequest(document, options, memory)
    if not request.model.runs:
        yield request.still("ride")
        return
    if is_large(document) and request.is_new:
        yield diagram(document, request.layout, request.model).without_results()
    try:
        yield from VIEWS[options.view](request)
    except LinkworkError:
        # The last scene was of another document, and must not stay up in place of this one's.
        yield request.still("ride")
        raise


def default_scenes(
    document: Vibration, mode: int | None = None, duration: float | None = None
) -> Iterator[VibrationScene]:
    """The time response, for `duration` seconds if that is given; or one mode, counted from 1."""
    if mode is None:
        return scenes(
            replace(document, duration=duration or document.duration), Options(), Memory()
        )
    options, memory = Options("mode", mode - 1), Memory()
    free(ViewRequest(document, options, memory).model.system, mode - 1)  # refuses one that it lacks
    return scenes(document, options, memory)
