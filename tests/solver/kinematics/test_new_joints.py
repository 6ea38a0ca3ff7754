"""The manual's recipe for a new kind of curve."""

import numpy as np
import pytest

from linkwork import Mechanism
from linkwork.geometry.curves import between
from linkwork.multibody.joints import sliders
from tests.solver.drawings import Grower


class Unknown:
    """A curve that no closed form recognises, though it is an arc."""

    def __init__(self, *arc):
        self.arc = between(*arc)

    def __getattr__(self, name):
        return getattr(self.arc, name)


@pytest.mark.parametrize("kind", ["arc", "curved_lever"])
def test_any_curve_is_followed_by_the_general_method(kind, monkeypatch):
    document = Grower(1).grown(1, [kind])
    closed = Mechanism(document)
    monkeypatch.setattr(sliders, "between", Unknown)
    general, times = Mechanism(document), np.linspace(0, 0.9 * closed.cycle.end, 30)
    assert closed.structure.subsystems[-1].dyad
    assert not general.structure.subsystems[-1].dyad
    assert general.cycle.end == pytest.approx(closed.cycle.end)
    assert general.at(times).derivative(2) == pytest.approx(closed.at(times).derivative(2))
