"""The plot of how far an output is from the function that is wanted of it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from linkwork.analysis.run import Run
from linkwork.design.synthesis.function_error import ends, errors, timed, wanted
from linkwork.errors import LinkworkError
from linkwork.mechanism import Mechanism
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.parts.function_targets import FunctionTarget
from linkwork_app.scene.chart import Axis, Chart, Curve

AXES = Axis("turn of the input", "°"), Axis("error", "°", holds_zero=True)
ROUNDING = 0.01  # degrees


def error_charts(document: Linkage, run: Run) -> Iterator[Chart]:
    """One for each table or formula among the targets."""
    for target in document.targets if run.moves and run.exact else ():
        if isinstance(target, FunctionTarget) and target.is_curve:
            try:
                yield _chart(target, run.mechanism, tuple(run.motion.times))
            except LinkworkError as trouble:
                yield Chart("Error of the output", *AXES, (), note=str(trouble))


@lru_cache(maxsize=4)  # a change of looks keeps the mechanism
def _chart(target: FunctionTarget, mechanism: Mechanism, samples: tuple[float, ...]) -> Chart:
    """All through the cycle, so that the cursor follows the input back as well."""
    motor, output = ends(target, mechanism.document)
    (times, sense), error = timed(target, mechanism), errors(target, mechanism)
    times, inputs = np.union1d(times, samples), wanted(target).inputs
    turned = sense * mechanism.at(times).input_values(motor)
    within = (turned > -ROUNDING) & (turned < inputs[-1] + ROUNDING)
    x, y = np.where(within, [turned, np.interp(turned, inputs, error.round(9))], np.nan)
    note = f"within ±{show(round(error.max(), 9), '°', 2)}"
    return Chart(f"Error of {output}", *AXES, (Curve("error", x, y),), times, note=note)
