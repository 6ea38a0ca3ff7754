"""The verb that finds a mechanism."""

import pytest

import linkwork
from linkwork import Limits, Linkage, PathTarget
from linkwork_app.cli import main
from tests.solver.design.curves import four_bar_curve, pairs, rms_miss

PLACES = four_bar_curve(4)


@pytest.fixture
def synthesise(tmp_path):
    def call(target, *options):
        return main(["synthesise", str(target), str(tmp_path / "out.linkwork"), *options])

    return call


def test_it_writes_the_best_linkage_and_replaces_no_document(synthesise, tmp_path, capsys):
    (file := tmp_path / "arc.csv").write_text("".join(f"{x},{y}\n" for x, y in pairs(PLACES[:20])))
    assert synthesise(file, "--open", "--family", "four-bar") == 0
    assert capsys.readouterr().out.startswith("Four-bar: misses by")
    document = linkwork.load(tmp_path / "out.linkwork")
    path = linkwork.Mechanism(document).simulate(steps=3600).path("P")
    assert rms_miss(PLACES[:20], path) < 0.01 and not document.targets[0].closed
    assert synthesise(file) == 2 and "--force" in capsys.readouterr().err


def test_a_bad_target_is_bad_input(synthesise, tmp_path, capsys):
    (file := tmp_path / "spot.csv").write_text("x,y\n1,2\n1,2\n1,2\n")
    assert synthesise(file) == 2
    assert "spot.csv: All 3 points of the path are on one spot" in capsys.readouterr().err
    assert not (tmp_path / "out.linkwork").exists()


def test_a_documents_limits_that_cannot_be_met_give_the_nearest(synthesise, tmp_path, capsys):
    target = PathTarget(pairs(PLACES), limits=Limits(longest=0.01))
    linkwork.save(Linkage("in", targets=(target,)), file := tmp_path / "tiny.linkwork")
    assert synthesise(file, "--family", "slider-crank") == 3
    assert "This is the nearest: a link is" in capsys.readouterr().err
    assert linkwork.load(tmp_path / "out.linkwork").units == "in"
