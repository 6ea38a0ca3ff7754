"""The spectrum of any formula, over a document's default run."""

import numpy as np

from linkwork.analysis.formulas.measuring import asked, evaluator_of
from linkwork.errors import LinkworkError
from linkwork.model.document import Document
from linkwork.signals.spectra import Spectrum, SpectrumKind, spectrum


def spectrum_of(document: Document, formula: str, kind: SpectrumKind = "amplitude") -> Spectrum:
    """The "amplitude" spectrum or the "psd" of a column, a formula or a measure."""
    evaluator = evaluator_of(document)
    (text,) = asked(evaluator, formula).values()
    if evaluator.is_number(text):
        raise LinkworkError(f"{formula} is one number, and a spectrum needs a curve.")
    if np.isinf(evaluator.number(f"range({text})")).any():
        raise LinkworkError(f"{formula} has no bound, and so no spectrum.")
    sampled = evaluator.subject.sampled
    values = evaluator.curve(text, sampled.times)
    return spectrum(sampled.times, values, kind, sampled.closes, evaluator.unit(text))
