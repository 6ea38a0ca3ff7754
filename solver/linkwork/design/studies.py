"""The results of many designs: what a sweep and a Monte Carlo run have in common."""

from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Flags, Floats
from linkwork.design.outcomes import Texts
from linkwork.design.parameters import set_parameters
from linkwork.errors import LinkworkError
from linkwork.model.document import Document
from linkwork.table import Table, header


@dataclass(frozen=True)
class Study:
    """Every array has a value for each design. They fill in as the study goes on.

    A design that is not yet `done`, or has a text among the `failures`, has NaN for its measures.
    """

    document: Document
    parameters: dict[str, Floats]  # those that vary
    measures: dict[str, Floats]
    units: dict[str, str]  # of both
    failures: Texts
    done: Flags
    progress: float  # 1 once it is over

    @property
    def works(self) -> Flags:
        """Which designs assemble and complete their motion."""
        return np.asarray(self.done & (self.failures == ""))

    def design(self, *index: int) -> Document:
        """The document behind one result. Raises if it does not assemble."""
        try:
            values = {name: held[index].item() for name, held in self.parameters.items()}
        except (IndexError, ValueError):
            raise LinkworkError(f"There is no design at {index}, of {self.done.shape}.") from None
        return set_parameters(self.document, values)

    def table(self) -> Table:
        """A row for each design: the parameters, the measures, and why it has none."""
        columns = {self.header(n): v.ravel() for n, v in (self.parameters | self.measures).items()}
        return {**columns, "failure" + "_" * ("failure" in columns): self.failures.ravel()}

    def header(self, name: str) -> str:
        """A parameter's or a measure's name, with its unit."""
        return header(name, self.units[name])
