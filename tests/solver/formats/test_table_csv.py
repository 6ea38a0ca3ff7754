"""Tables from files and pasted cells, as people give them."""

import pytest

from linkwork import LinkworkError
from linkwork.formats.table_csv import load_table, read_table

COLUMNS = ("squeeze", "mm"), ("push", "N")
ROWS = [(-2.5, -150), (0, 0), (25.4, 2500)]


@pytest.mark.parametrize(
    "text",
    [
        "-2.5,-150\n0,0\n25.4,2500",
        "-2,5\t-150\r\n0\t0\r\n25,4\t2500\r\n",
        "Bump stop, test 3\n\nsqueeze;force\n-2,5;-150\n0;0\n25,4;2500\n",
        "travel [cm],force [kN]\n-0.25,-0.15\n0,0\n2.54,2.5",
        "Travel,Force\nm,kN\n-0.0025,-0.15\n0,0\n0.0254,2.5",
        "travel [mm],force [kN]\nmm,-\n-2.5,-0.15\n0,0\n25.4,2.5",
        "force_kN,travel_mm\n-0.15,-2.5\n0,0\n2.5,25.4",
        "Force in kilonewtons,Travel\n-0.15,-2.5\n0,0\n2.5,25.4",
        "time (s),travel (mm),load (N)\n1,-2.5,-150\n2,0,0\n3,25.4,2500",
        ",squeeze,push\n0,-2.5,-150\n1,0,0\n2,25.4,2500",
        "-2.5 mm,-150\n0,0\n1 in,2500",
    ],
)
def test_it_is_read_in_the_units_asked_for(text):
    assert list(read_table(text, *COLUMNS)) == [pytest.approx(row) for row in ROWS]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line holds two numbers"),
        ("0,0\n1,n/a\n2,3", "line 2: the push 'n/a' is not a number"),
        ("x,y\n3.5-,0.15-\n0,0\n1,1", "line 2: '0.15-' is not a number"),
        ("x [mm],y [kg]\n0,0\n1,1", r"'y \[kg\]' is wrong"),
        ("x,force daN\n0,0\n1,1", "'force daN' is wrong"),
        ("0,0\n1,1 mm", "line 2: 1 mm is a length"),
        ("0,0,0\n1,1,1", "3 columns of numbers"),
        ("0,0\n" * 300_000, "more than the limit"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(LinkworkError, match=message):
        read_table(text, *COLUMNS)


def test_a_file_in_degrees_and_milliseconds(tmp_path):
    path = tmp_path / "turn.csv"
    path.write_text("t (ms)\tangle (rev)\n0\t0\n500\t0.25\n", encoding="utf-16")
    assert load_table(path, ("time", "s"), ("turn", "°")) == ((0, 0), (0.5, 90))
