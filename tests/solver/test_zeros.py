"""Finding the last place before a function turns negative."""

import numpy as np
import pytest

from linkwork.signals.zeros import last_inside

WITHIN = 1e-11


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    ("shape", "most_calls"),
    [
        (lambda gap: np.sin(gap) + 3 * gap**2, 3),
        (lambda gap: gap**3, 6),
        (np.cbrt, 6),
        (np.sign, 6),
        (lambda gap: np.where(gap < 0, -np.inf, gap), 6),
        (lambda gap: np.where(gap < 0, gap, np.nan), 6),
    ],
)
def test_any_zero_is_found_from_inside_and_a_smooth_one_sooner(shape, most_calls, way):
    zero, calls = way * 1.0123456789, []

    def function(places):
        calls.append(places)
        return shape(way * (zero - places))

    assert 0 <= way * (zero - last_inside(function, way, way * 1.035, WITHIN)) <= WITHIN
    assert len(calls) <= most_calls


def test_the_first_of_several_zeros_is_found():
    assert last_inside(np.cos, 0.0, 9.0, WITHIN) == pytest.approx(np.pi / 2, abs=WITHIN)
