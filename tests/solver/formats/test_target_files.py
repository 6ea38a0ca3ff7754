"""Wanted paths and poses from CSV and SVG files."""

import numpy as np
import pytest

from linkwork import LinkworkError, PathTarget, load_target
from linkwork.formats.target_files import read_target

THROUGH = ((0.0, 0.0), (25.4, -12.7), (50.8, 127.0))
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="100mm" height="50mm" viewBox="0 0 200 100">'


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="path.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0,0\n25.4,-12.7\n50.8,127\n",
        "0 0\n25.4 -12.7\n50.8 127",
        "My foot\r\n\r\nNo;Y;X\r\n1;0;0\r\n2;−12,7;25,4\r\n3;127;50,8\r\n",
        "x [in]\ty [in]\n0\t0\n1\t-0.5\n2\t5\n",
        "P.x (cm),P.y (cm),z\n0,0,1\n2.54,-1.27,1\n5.08,12.7,1\n",
        "x,y\nm,m\n0,0\n0.0254,-0.0127\n0.0508,0.127\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_path_is_the_same_however_it_is_saved(saved, text, encoding):
    assert load_target(saved(text, encoding=encoding)) == PathTarget(THROUGH)


def test_a_third_column_is_the_timing_or_the_poses_and_any_other_is_reported(saved):
    rows = "0,0,0,9\n25.4,-12.7,{},9\n50.8,127,{},9\n"
    timed, notes = read_target(saved("x,y,Crank angle,t\n" + rows.format("90°", 180)), "mm", True)
    assert timed == PathTarget(THROUGH, True, (0, 90, 180)) and "'t'" in notes[0]
    poses = load_target(saved("x,y,angle,id\nmm,mm,rad,-\n" + rows.format(np.pi / 2, np.pi)))
    assert poses.angles == pytest.approx((0, 90, 180))


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("", "a.csv", "no line holds two numbers: give an x and a y"),
        ("1,2,3\n4,5,6\n", "a.csv", "head one column of numbers 'x'"),
        ("x,y\n1,2\n3,oops\n5,6\n", "a.csv", "line 3: the y 'oops' is not a number"),
        ("x,y,crank\n1,2,\n3,4,20\n", "a.csv", "line 2: the crank is missing"),
        ("x,y,crank\nNaN,2,0\n3,4,20\n", "a.csv", "line 2: the x 'NaN' is not a number"),
        ("x,y,z\n1,2,0\n3,4,1\n", "a.csv", "z varies"),
        ("x [furlong],y\n1,2\n3,4\n", "a.csv", "unit in 'x .furlong.' is not understood"),
        (SVG + "<path", "a.svg", "cannot be read as SVG"),
        (SVG + '<path d="M0 0L5 5 C1"/></svg>', "a.svg", "cannot be read as SVG"),
        (SVG + "<text>a</text></svg>", "a.svg", "has no path"),
    ],
)
def test_a_bad_file_is_named(saved, text, name, message):
    with pytest.raises(LinkworkError, match=f"{name}: .*{message}"):
        load_target(saved(text, name))


def test_a_drawing_gives_its_longest_path_at_true_size_with_y_upward(saved):
    circle = '<g transform="translate(100 40) scale(-2 1)"><circle r="20"/></g>'
    page = '<rect width="100%" height="100%"/><path d="M0 0h9"/>'
    path, notes = read_target(saved(f"{SVG}{page}{circle}</svg>", "a.svg"), "cm", True)
    about = path.places - (5 - 2j)
    assert np.hypot(about.real / 2, about.imag) == pytest.approx(1, abs=1e-4)
    assert path.closed and notes == ["The longest of its 2 paths is taken."]


def test_a_path_that_is_drawn_open_is_open(saved):
    path = load_target(saved(SVG + '<path d="m0 0 q40 80 80 0"/></svg>', "a.svg"))
    assert not path.closed and path.places[[0, -1]] == pytest.approx([0, 40], abs=1e-4)


def test_repeated_points_and_laps_are_remarked_on(tmp_path):
    file, square = tmp_path / "path.csv", "0,0\n9,0\n9,9\n0,9\n"
    file.write_text(f"x,y\n{square}0,0\n")
    assert not read_target(file, "mm", True)[1]
    file.write_text(f"x,y\n0,0\n{square}{square}")
    twice, again = read_target(file, "mm", True)[1]
    assert twice.startswith("Point 2 repeats") and again.startswith("From point 6")
