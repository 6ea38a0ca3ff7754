"""The limit on a model's size is on its freedoms, since its matrices are dense."""

import pytest

from linkwork import LinkworkError, Mass, Vibration
from linkwork.model.validation import validated


def test_a_mass_that_pitches_counts_twice():
    masses = {f"m{k}": Mass(1.0, inertia=1.0) for k in range(500)}
    validated(Vibration(masses=masses))
    with pytest.raises(LinkworkError, match="masses and pitches than the limit of 1,000"):
        validated(Vibration(masses=masses | {"last": Mass(1.0)}))
