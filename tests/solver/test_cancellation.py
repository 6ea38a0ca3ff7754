"""A solve stops at the checkpoint at which it is told to, and spoils nothing."""

from itertools import count

import numpy as np
import pytest

from linkwork import Mechanism, load
from linkwork.cancellation import Cancelled, cancel_when, checkpoint
from linkwork_resources import example


@pytest.mark.parametrize("after", [0, 3, 8])
def test_a_cancelled_mechanism_can_be_solved_again(after):
    document = load(example("pinwheel-triad"))
    mechanism, asked = Mechanism(document), count()
    with pytest.raises(Cancelled), cancel_when(lambda: next(asked) >= after):
        mechanism.simulate()
    assert next(asked) == after + 1
    assert np.array_equal(mechanism.simulate().paths, Mechanism(document).simulate().paths)


def test_an_inner_block_cannot_hide_an_outer_one():
    with pytest.raises(Cancelled), cancel_when(lambda: True), cancel_when(lambda: False):
        checkpoint()
    checkpoint()
