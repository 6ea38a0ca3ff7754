"""Large models. The limit is on their freedoms, since their matrices are dense."""

import numpy as np
import pytest
from scipy.signal import lsim

from linkwork import LinkworkError, Mass, Spring, Vibration
from linkwork.model.road import Measured
from linkwork.model.validation import validated
from linkwork.vibration import Model
from linkwork.vibration.contact_phase import ContactPhase


def test_a_mass_that_pitches_counts_twice():
    masses = {f"m{k}": Mass(1.0, inertia=1.0) for k in range(500)}
    validated(Vibration(masses=masses))
    with pytest.raises(LinkworkError, match="masses and pitches than the limit of 1,000"):
        validated(Vibration(masses=masses | {"last": Mass(1.0)}))


@pytest.mark.parametrize("sparse", [False, True])
def test_few_rows_of_a_long_road_are_reached_in_short_steps(monkeypatch, sparse):
    finely, used = ContactPhase._sample_finely, []
    monkeypatch.setattr(ContactPhase, "_sample_finely", lambda *a: used.append(a) or finely(*a))
    monkeypatch.setattr("linkwork.vibration.run._is_sparse", lambda *_: sparse)
    monkeypatch.setattr("linkwork.vibration.contact_phase.VALUES", 1000)  # so, several batches
    times = np.arange(1201) / 100
    heights = np.r_[0, np.random.default_rng(0).normal(0, 0.01, 1200)]
    document = Vibration(
        masses={f"m{k}": Mass(1.0) for k in range(60)},
        springs=tuple(Spring(("road", f"m{k}"), 900.0 + k) for k in range(60)),
        road=Measured(tuple(times.tolist()), tuple(heights.tolist())),
        speed=1.0,
    )
    found = Model(document).simulate(12.0, 6).table()["m0.y [m]"]
    assert used
    assert found == pytest.approx(lsim(([900], [1, 0, 900]), heights, times)[1][::200], abs=1e-10)
