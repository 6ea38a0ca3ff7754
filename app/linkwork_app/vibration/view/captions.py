"""The words under a motion. Each figure names the mass that it belongs to."""

import math

import numpy as np

from linkwork.arrays import Floats
from linkwork.model.notation import show
from linkwork.vibration import Model
from linkwork.vibration.comfort import Comfort
from linkwork.vibration.response import Response
from linkwork_app.vibration.view.boxes import short
from linkwork_app.vibration.view.scene import length_text


def largest(model: Model, response: Response, seat: str) -> str:
    """How far the seat moves in a run, and the mass that moves most."""
    sizes, end = np.abs(response.motion[0]).max(axis=0), show(response.times[-1], "s", 3)
    names = _notable(dict(zip(model.network.names, sizes, strict=True)), seat)
    found = {short(name): model.largest(response, name) for name in names}
    figures = [
        f"{length_text(each.displacement)} ({name})"
        + (f" towards {length_text(each.limit)}" if each.limit and each.limit < math.inf else "")
        for name, each in found.items()
    ]
    if any(each.limit == math.inf for each in found.values()):
        return f"growing without limit; after {end}: {', '.join(figures)}"
    if any(each.growing for each in found.values()):
        return f"still growing after {end}: {', '.join(figures)}"
    return f"largest displacement {', '.join(figures)} in {end}"


def amplitudes(names: tuple[str, ...], sizes: Floats, seat: str | None = None) -> str:
    """How far the seat swings, and the mass that swings most. `sizes` are in metres."""
    named = dict(zip(names, sizes, strict=True))
    return ", ".join(f"{short(n)} ±{length_text(named[n])}" for n in _notable(named, seat))


def verdict(comfort: Comfort, seat: str) -> str:
    """The figure that comfort is judged by, and its band."""
    rms = f"{show(comfort.rms[seat], 'm/s²', 3)} {comfort.weighting}"
    over = "" if comfort.steady else " in its worst second"
    return f"{short(seat)} {rms}{over}, {comfort.band(seat)}"


def _notable(sizes: dict[str, float], seat: str | None) -> list[str]:
    most = max(sizes, key=sizes.__getitem__)
    return [most] if seat in (None, most) else [str(seat), most]
