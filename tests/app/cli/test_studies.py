"""`--set`, `sweep`, `optimise` and `tolerance`."""

import csv
import json

import pytest
from msgspec.structs import replace

import linkwork
from linkwork_app.cli import main
from tests.solver.design.designs import at, side, swing, wiper

WIPER = wiper("swing", "worst >= 45", a=side("AB", 10, 45, 0.1), b=side("BC", tolerance=0.2))


@pytest.fixture
def says(tmp_path, capsys, monkeypatch):
    def call(verb, document, *words, status=0):
        linkwork.save(document, "in.linkwork")
        assert main([verb, "in.linkwork", *words]) == status
        return capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return call


def test_set_takes_parameters_together_and_then_turns_motors(says):
    words = "--set", "AB=30", "--set", "a=25", "--set", "b=95", "--set", "AB=-20"
    header, row, _ = csv.reader(
        says("run", WIPER, *words, "--steps", "1", "--duration", "0.01").out.splitlines()
    )
    start = {name: float(cell) for name, cell in zip(header, row, strict=True)}
    assert abs(complex(start["B.x [mm]"], start["B.y [mm]"])) == pytest.approx(25)
    assert start["AB.angle [deg]"] == pytest.approx(57.29578 + 10)
    assert "The parameters are a, b" in says("run", WIPER, "--set", "c=1", status=2).err


def test_sweep_writes_a_row_for_each_combination(says):
    header, *rows = csv.reader(says("sweep", WIPER, "a=20:30:2", "b=55:90:2").out.splitlines())
    assert header == ["a [mm]", "b [mm]", "swing [deg]", "worst [deg]", "failure"]
    assert [row[:2] for row in rows] == [[a, b] for a in ("20.0", "30.0") for b in ("55.0", "90.0")]
    assert float(rows[3][2]) == pytest.approx(swing(30, 90, 70))
    assert rows[2][2:] == ["", "", "locks, since BC and DC can go no further"]
    assert "give its motor a swing" in says("sweep", WIPER, "b=44:46:2").err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a=1:2:2", "a=1:2:2"], "swept twice"),
        (["a=1:2:999999999999"], "limit of 1,000,000"),
        (["z=1:2:2"], "no parameter called 'z'"),
        (["a=1:2:2", "--out", "in.linkwork"], "being read"),
    ],
)
def test_a_bad_sweep_is_refused(says, words, cause):
    assert cause in says("sweep", WIPER, *words, status=2).err


def test_optimise_writes_the_best_design_or_says_what_cannot_be_met(says, tmp_path):
    assert "worst >= 45 binds." in says("optimise", WIPER, "best.linkwork").out
    assert linkwork.measure(linkwork.load("best.linkwork"))["worst"] == pytest.approx(45)
    assert "--force" in says("optimise", WIPER, "best.linkwork", status=2).err
    hopeless = replace(WIPER, goal=linkwork.Goal(subject_to=("worst >= 80",)))
    assert "cannot be met" in says("optimise", hopeless, "none.linkwork", status=3).err
    assert not (tmp_path / "none.linkwork").exists()


def test_tolerance_prints_a_table_or_json(says):
    document = replace(WIPER, measures={"top": "max(B.y)", "never": "rising(t, B.y, 99)"})
    found = json.loads(says("tolerance", document, "--json", "--monte-carlo", "50").out)
    assert found["top"]["sensitivity"] == pytest.approx({"a": 1, "b": 0}, abs=1e-6)
    assert found["top"]["monte_carlo"]["failed"] == 0 and found["top"]["doubt"] is None
    assert found["never"]["value"] is found["never"]["worst"] is None
    assert "a 100 %" in says("tolerance", document).out
    locked = replace(document, parameters={"x": at("points", "D", "at", 0, tolerance=1)})
    assert "locks" in says("tolerance", locked, "--set", "x=145", status=3).err
