"""The plot of how far an output is from the function that is wanted of it."""

from collections.abc import Iterator

import numpy as np

from linkwork.analysis.run import Run
from linkwork.design.synthesis.function_error import ends, errors, timed, wanted
from linkwork.errors import LinkworkError
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.parts.function_targets import FunctionTarget
from linkwork_app.scene.chart import Axis, Chart, Curve

AXES = Axis("turn of the input", "deg"), Axis("error", "deg", holds_zero=True)


def error_charts(document: Linkage, run: Run) -> Iterator[Chart]:
    """One for each table or formula among the targets."""
    for target in document.targets if run.moves and run.exact else ():
        if isinstance(target, FunctionTarget) and target.is_curve:
            try:
                error, times = errors(target, run.mechanism), timed(target, run.mechanism)[0]
            except LinkworkError as trouble:
                yield Chart("Error of the output", *AXES, (), note=str(trouble))
                continue
            curve = Curve("error", wanted(target).inputs, np.round(error, 9))
            title = f"Error of {ends(target, document)[1]}"
            yield Chart(
                title, *AXES, (curve,), times, note=f"within ±{show(curve.y.max(), '°', 2)}"
            )
