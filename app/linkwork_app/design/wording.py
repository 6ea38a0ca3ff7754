"""Values and units, as the Design tab writes them."""

import math

from linkwork_app.scene.chart_layout import figure
from linkwork_app.scene.value import typeset


def amount(value: float, unit: str = "", digits: int = 4) -> str:
    if not math.isfinite(value):
        return "none" if math.isnan(value) else "unbounded"
    return f"{figure(value, digits)} {typeset(unit)}".replace(" °", "°").strip()


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:].removesuffix(".") + "."
