import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkwork import LinkworkError
from linkwork.model.notation import fitting_unit, parse, show


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("2.5 in", "mm", 63.5),
        ('2.5"', "mm", 63.5),
        ("1 3/16", "in", 1.1875),
        ("-1 3/16 in", "mm", -30.1625),
        ("1-3/16", "in", 1.1875),
        ("1 100/200", "in", 1.5),
        ("1½ in", "mm", 38.1),
        ("2,5", "mm", 2.5),
        ("0,125", "in", 0.125),
        ("1.500", "mm", 1.5),
        ("1,234.5", "mm", 1234.5),
        ("1.234,5", "mm", 1234.5),
        ("1,674,000", "N/m", 1_674_000),
        ("15\u202f780 kg", "kg", 15780),
        ("\u00a0−.5e1 CM ", "mm", -50),
        ("4.9 MN/m", "N/m", 4.9e6),
        ("4,9MN/m", "kN/m", 4900),
        ("30 N/mm", "N/m", 30_000),
        ("100 lbf/in", "N/m", 17512.683524647637),
        ("72 km/h", "m/s", 20),
        ("60 mph", "km/h", 96.56064),
        ("2 kNs/m", "N·s/m", 2000),
        ("2 kN s/m", "N·s/m", 2000),
        ("2 N/(m/s)", "N·s/m", 2),
        ("3 kg/s", "N·s/m", 3),
        ("5 Nm", "N·m", 5),
        ("1 N·m/deg", "N·m/rad", 180 / math.pi),
        ("2 kg cm^2", "kg·m²", 2e-4),
        ("2 kgm²", "kg·m²", 2),
        ("7.85 g/cm³", "kg/m³", 7850),
        ("9.81 m/s2", "m/s²", 9.81),
        ("1.5 t", "kg", 1500),
        ("1 rad", "°", 180 / math.pi),
        ("45º", "°", 45),
        ("2 Hz", "rpm", 120),
        ("30 RPM", "rad/s", math.pi),
        ("60 1/min", "rpm", 60),
        ("25 %", "", 0.25),
        ("-1/3", "", -1 / 3),
    ],
)
def test_reads_what_people_type(text, unit, value):
    assert parse(text, unit) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("1,500", "mm", "1.500 or 1500"),
        ("3 mn", "N", "MN or mN"),
        ("3 kg", "mm", "wrong kind"),
        ("3 furlongs", "mm", "not a unit"),
        ("1/0", "mm", "zero"),
        ("1.2.3", "mm", "not a number"),
        ("2 5", "mm", "not a number"),
        ("2 1", "mm", "not a number"),
        ("5 -", "", "not a unit"),
        ("nan", "mm", "not a number"),
        ("1e999", "mm", "limit"),
        ("9" * 5000, "mm", "limit"),
    ],
)
def test_refuses_with_the_cause(text, unit, cause):
    with pytest.raises(LinkworkError, match=cause):
        parse(text, unit)


@given(st.floats(-1e14, 1e14), st.sampled_from(["", "mm", "°", "kg·m²", "N·s/m", "km/h", "%"]))
def test_reads_back_what_it_shows(value, unit):
    assert parse(show(value, unit, digits=17), unit) == value


@given(st.text("0123456789.,/ -e^()mkNs°²½", max_size=12))
def test_any_text_is_a_number_or_a_refusal(text):
    try:
        assert math.isfinite(parse(text, "mm"))
    except LinkworkError as error:
        assert str(error).endswith(".")


def test_shows_short_numbers():
    assert show(54.12000001, "mm") == "54.12 mm"
    assert show(-0.0, "°") == "0°"
    assert show(15_780_000, "kg") == "15780000 kg"
    assert fitting_unit(1.674e6, "N/m") == "MN/m"
    assert fitting_unit(15780, "kg") == "kg"
