"""What the user has chosen to watch. None of it is part of the document."""

from dataclasses import dataclass
from typing import Literal

from linkwork.linear.gauges import Gauged
from linkwork.vibration.weighting import Weighting

View = Literal["ride", "release", "mode", "modes", "frequency", "speed", "spectra"]
SEAT = "Seat acceleration"


@dataclass(frozen=True)
class Options:
    """None, or a name that the document lacks, leaves a choice to the workbench."""

    view: View = "ride"
    mode: int = 0
    mass_normalised: bool = False
    pull: tuple[str, float] | None = None  # a mass, and how far aside it is let go from, in metres
    source: str | None = None  # of the frequency response
    of: Gauged = "displacement"
    spectrum_damping: float | None = None
    hz: float | None = None
    top_speed: float | None = None
    plots: tuple[str, ...] = ("Displacement", SEAT)
    plotted: tuple[str, ...] = ()  # the masses to plot first, where there are too many for all
    seat: str | None = None  # the mass whose comfort counts
    weighting: Weighting = "Wk"
    magnification: float = 1.0
