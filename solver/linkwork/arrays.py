"""Array types. A point of the plane is a complex number, x + iy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Complexes = NDArray[np.complex128]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Matrix = Any  # of floats: an array, or one of SciPy's sparse arrays
