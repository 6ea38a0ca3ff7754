"""Plots and modes as figures: in the window, and from the command line."""

import csv
import io
from dataclasses import replace as replace_fields
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

import linkwork
from linkwork.model.base import Part
from linkwork.model.vibration import Mass, Suspension, Vibration
from linkwork_app.cli import main
from linkwork_app.export.choices import Choices
from linkwork_app.export.dialog import ExportDialog
from linkwork_app.export.framing import Framing
from linkwork_app.export.settings import Format, Size
from linkwork_app.linkage.view import riding
from linkwork_app.modal.charts import response_charts
from linkwork_app.scene.chart import TIME, Axis, Chart, Curve
from linkwork_app.scene.chart_layout import ChartLayout
from linkwork_app.scene.look import Look, text_width
from linkwork_app.vibration.view.painter import DiagramPainter
from linkwork_app.vibration.view.scenes import default_scenes
from linkwork_resources import example
from tests.app.driver import wait_until

pytestmark = pytest.mark.usefixtures("qapp")  # or the verb would make a lesser one first


def texts(tmp_path, name, *options):
    """The words of an exported SVG."""
    out = tmp_path / "figure.svg"
    assert main(["export", str(example(name)), str(out), *map(str, options)]) == 0
    return words_of(out)


def words_of(svg):
    return [
        "".join(each.itertext()).strip() for each in ElementTree.parse(svg).findall(".//{*}text")
    ]


def choose(driver, index, title):
    plot = driver.window.view.plots.plots[index]
    next(each for each in plot.commands() if each.title == title).run()
    driver.settle()


@pytest.mark.parametrize("count", [1, 5, 40])
def test_a_legend_has_every_name_and_number_and_none_across_another(count):
    times = np.linspace(0, 1, 50)
    curves = tuple(Curve(f"mass number {k}", times, times * (k + 1), k) for k in range(count))
    layout = ChartLayout(QRectF(0, 0, 480, 900), Chart("y", TIME, Axis("y"), curves), keyed=True)
    assert [entry.name for entry in layout.legend] == [curve.name for curve in curves]
    assert all(f"{k + 1}." in entry.extremes for k, entry in enumerate(layout.legend))
    boxes = [
        QRectF(16 + e.at.real, 31 + e.at.imag, e.extremes_at + text_width(e.extremes, 11), 14)
        for e in layout.legend
    ]
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
    assert all(box.right() < 480 and box.bottom() < layout.plot.top() for box in boxes)


def test_a_plot_exports_alone_with_its_peaks_and_quarter_turns(tmp_path):
    words = texts(tmp_path, "quarter-car", "--frequency", "road", "--plot", 1, "--scale", "dB")
    response = linkwork.Model(linkwork.load(example("quarter-car"))).frequency_response("road")
    peak = 20 * np.log10(response.magnitude("body").max())
    assert any(word.startswith(f"{peak:.1f} dB") for word in words)
    assert not any("kg" in word for word in words)
    words = texts(tmp_path, "quarter-car", "--frequency", "road", "--plot", "phase")
    ticks = [
        float(word.replace("−", "-")) for word in words if word[:1] == "−" and word[1:].isdigit()
    ]
    assert len(ticks) > 1
    assert not any(tick % 90 for tick in ticks)


@pytest.mark.parametrize(
    ("name", "count", "part"), [("subway-car", 3, "body"), ("bounce-and-pitch-car", 4, "front")]
)
def test_all_modes_are_in_one_picture_with_names(tmp_path, name, count, part):
    words = texts(tmp_path, name, "--mode", "all")
    assert [word.split(" ·")[0] for word in words if word.startswith("Mode")] == [
        f"Mode {k + 1}" for k in range(count)
    ]
    assert sum(word.startswith(part) for word in words) == count


def test_a_crowded_sheet_keeps_every_frequency_and_names_its_colours_once(tmp_path):
    car = linkwork.load(example("whole-subway-car"))
    words = texts(tmp_path, "whole-subway-car", "--mode", "all", "--text-size", 250)
    titles = [f"Mode {k} · {m.hz:.4g} Hz" for k, m in enumerate(linkwork.Model(car).modes(), 1)]
    assert all(words.count(word) == 1 for word in (*titles, *car.masses, *car.points))


def test_the_window_exports_the_sheet_that_the_verb_does(open_window, tmp_path):
    driver = open_window(linkwork.load(example("whole-subway-car")))
    driver.key("A")
    order = Choices(driver.context, driver.context.scene, lambda: None).order
    shown = replace_fields(order, form=Format.SVG)
    list(shown.write(tmp_path / "window.svg"))
    words = words_of(tmp_path / "window.svg")
    assert words == texts(tmp_path, "whole-subway-car", "--mode", "all", "--size", "1920x1080")
    assert [word.split(" ·")[0] for word in words[1:4:2]] == ["body bounces", "body pitches"]
    assert "Mode 10" in " ".join(words) and "speed" not in " ".join(words)
    assert not order.look.grid


@pytest.mark.parametrize("direction", ["vertical", "horizontal", "torsional"])
@pytest.mark.parametrize("count", [14, 30])
def test_a_sheet_of_many_masses_has_names(tmp_path, direction, count):
    ends = ["ground", *(f"m{k}" for k in range(count))]
    springs = tuple(Suspension(pair, 1e4) for pair in pairwise(ends))
    chain = Vibration(
        masses=dict.fromkeys(ends[1:], Mass(1.0)), springs=springs, direction=direction
    )
    linkwork.save(chain, file := tmp_path / "chain.linkwork")
    assert main(["export", str(file), str(out := tmp_path / "a.svg"), "--mode", "all"]) == 0
    assert len({*words_of(out)} & {*ends}) >= (count if count == 14 else 3)


@pytest.mark.parametrize("name", ["whole-subway-car", "half-car", "five-storey-frame"])
def test_no_name_in_a_still_of_a_mode_lies_across_another(monkeypatch, name):
    document, found = linkwork.load(example(name)), []
    monkeypatch.setattr(DiagramPainter, "rest_outlines", lambda _, labels: found.append(labels))
    for number in range(1, len(linkwork.Model(document).modes()) + 1):
        *_, scene = default_scenes(document, number)
        Framing(scene, (), Look(rest=True), Size(960, 540)).image(scene.deflected_at)
        assert len(found[-1]) == len(document.masses) + len(document.points)
        assert not any(a.intersects(b) for a, b in combinations(found[-1], 2))


@pytest.mark.parametrize("text", [1.0, 2.5])
def test_a_caption_hides_nothing_of_the_drawing(monkeypatch, text):
    *_, scene = default_scenes(linkwork.load(example("subway-car")), 1)
    views = []
    monkeypatch.setattr(type(scene), "paint", lambda _, painter, view, *rest: views.append(view))
    Framing(scene, (), Look(), Size(960, 540), text).image(0.0)
    assert views[0].to_pixels(scene.bounds.low).imag < views[0].height - 47


def test_a_disc_shows_where_it_rests():
    *_, scene = default_scenes(linkwork.load(example("pump-drive")), 1)
    plain, over_rest = (
        Framing(scene, (), Look(labels=False, rest=rest), Size(480, 270)).image(scene.deflected_at)
        for rest in (False, True)
    )
    assert plain != over_rest


def test_the_phase_behind_a_late_wheel_is_wrapped():
    car = linkwork.load(example("half-car"))
    response = linkwork.Model(car).frequency_response("road")
    _, phase = response_charts(response, (), {"rear": 0}, None)
    (curve,) = phase.curves
    assert (np.nanmin(curve.y), np.nanmax(curve.y)) == (-180, 180)
    assert np.nanmax(np.abs(np.diff(curve.y))) < 90
    expected = np.angle(response.values[:, response.outputs.index("rear")], deg=True)
    assert np.interp(response.hz, curve.x, curve.y) == pytest.approx(expected)


def test_a_low_plot_grows_to_keep_its_extremes(open_window):
    driver = open_window(linkwork.load(example("whole-subway-car")))
    driver.window.resize(1000, 600)
    driver.settle()
    for plot in driver.window.view.plots.plots:
        assert all(entry.extremes for entry in plot.chart_layout().legend if entry.curve)


def test_a_still_of_a_mode_is_deflected(tmp_path):
    def picture(*options):
        out = tmp_path / "mode.png"
        arguments = [str(example("subway-car")), str(out), "--mode", "1", "--size", "320x240"]
        assert main(["export", *arguments, *options]) == 0
        return QImage(str(out))

    quarter = 1 / 1.447123 / 4
    assert picture() == picture("--time", f"{quarter:.7f}") != picture("--time", "0")


def test_text_has_a_size_and_a_frame_its_time(tmp_path):
    assert "t = 0.250 s" in texts(tmp_path, "subway-car", "--clock", "--time", 0.25)
    sizes = []
    for size in (100, 150):
        out = tmp_path / f"{size}.pdf"
        assert (
            main(
                [
                    "export",
                    str(example("engine")),
                    str(out),
                    "--plot",
                    "1",
                    "--text-size",
                    str(size),
                ]
            )
            == 0
        )
        found = []
        PdfReader(out).pages[0].extract_text(
            visitor_text=lambda text, cm, tm, font, points, found=found: found.append(
                abs(cm[0] * points) * bool(text.strip())
            )
        )
        sizes.append(max(found))
    assert sizes[1] / sizes[0] == pytest.approx(1.5, rel=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--plot", "nothing"], "The plots are: 1, Displacement"),
        (["--spectrum", "psd"], "needs --plot"),
        (["--plot", "1", "--scale", "dB"], "--scale is for"),
        (["--frequency", "nobody"], "no 'nobody'"),
        (["--response-spectrum"], "ground record"),
        (["--text-size", "9"], "per cent"),
    ],
)
def test_a_figure_that_cannot_be_is_refused(tmp_path, capsys, options, cause):
    assert main(["export", str(example("quarter-car")), str(tmp_path / "a.png"), *options]) == 2
    assert cause in capsys.readouterr().err


def test_the_verbs_write_what_python_gives(capsys):
    path = example("building-in-an-earthquake")
    model = linkwork.Model(linkwork.load(path))
    for words, expected in (
        (
            ["spectrum", "--damping", "2%", "--periods", "1"],
            model.response_spectrum(0.02, 1).displacement,
        ),
        (
            ["frequency", "ground", "--of", "travel", "--hz", "2"],
            np.abs(model.frequency_response("ground", 2, "travel").values[0]),
        ),
        (
            ["spectrum", "roof.ay", "--psd"],
            linkwork.spectrum_of(model.document, "roof.ay", "psd").values,
        ),
    ):
        assert main([words[0], str(path), *words[1:]]) == 0
        rows = [*csv.reader(io.StringIO(capsys.readouterr().out))]
        assert float(rows[1][1]) == pytest.approx(expected[0])


@pytest.mark.parametrize("name", ["engine", "tuned-mass-damper"])
def test_a_plot_offers_its_spectrum_which_follows_edits_until_it_is_removed(open_window, name):
    driver = open_window(linkwork.load(example(name)))
    count = len(driver.context.charts)
    choose(driver, 0, "Amplitude spectrum")
    linear = driver.context.charts[count].curves[0].y.max()
    choose(driver, count, "Decibels")
    driver.context.solve()
    driver.settle()
    assert len(driver.context.charts) == count + 1
    assert np.nanmax(driver.context.charts[count].curves[0].y) == pytest.approx(
        20 * np.log10(linear)
    )
    choose(driver, count, "Remove")
    assert len(driver.context.charts) == count


def test_magnitude_and_phase_zoom_together_and_export_as_seen(open_window):
    driver = open_window(linkwork.load(example("quarter-car")))
    driver.key("H")
    magnitude, phase = driver.window.view.plots.plots
    magnitude.zoom(3.0, QPointF(150, 90))
    seen = magnitude.box.viewRange()[0]
    assert seen[1] - seen[0] == pytest.approx(1 / 3)
    assert phase.box.viewRange()[0] == pytest.approx(seen)
    choose(driver, 1, "Export as a picture…")
    dialog = driver.window.findChild(ExportDialog)
    order = dialog.choices.order
    assert [chart.title for chart in order.charts] == ["Phase"]
    assert order.zoom == pytest.approx(seen)
    dialog.reject()


def test_a_linkages_results_do_not_wait_for_a_slow_comfort(open_window, monkeypatch):
    monkeypatch.setattr(riding, "PATIENCE", -1.0)
    car = linkwork.load(example("bounce-and-pitch-car"))
    driver = open_window(car)
    assert driver.context.scene.comfort == riding.PENDING
    assert driver.context.scene.offered
    driver.tab("Measures")
    driver.settle()
    assert driver.context.scene.comfort == linkwork.Mechanism(car).comfort()


def test_a_slow_comfort_can_be_stopped(open_window, monkeypatch):
    monkeypatch.setattr(riding, "PATIENCE", -1.0)
    car = replace(linkwork.load(example("bounce-and-pitch-car")), speed=0.001, duration=0.1)
    driver = open_window(car)
    driver.view.panel.open("Measures")
    wait_until(lambda: driver.context.scene.awaits_more)
    driver.command("Stop solving")
    assert driver.context.scene.comfort == riding.STOPPED
    assert driver.context.scene.offered and not driver.context.stoppable


def test_parts_are_copied_with_what_they_hold_and_join_what_they_held(open_window):
    car = replace(
        linkwork.load(example("half-car")),
        road=linkwork.HalfSine(0.01, 1.0),
        measures={},
        goal=None,
    )
    driver = open_window(car)
    editor = driver.context.editor
    driver.key("Ctrl+A", "Ctrl+C", "Ctrl+V")
    twice = editor.document
    assert (len(twice.masses), len(twice.points)) == (2 * len(car.masses), 2 * len(car.points))
    once = [mode.hz for mode in linkwork.Model(car).modes()]
    assert [mode.hz for mode in linkwork.Model(twice).modes()] == pytest.approx(np.repeat(once, 2))
    driver.key("Ctrl+Z")
    editor.select([Part("springs", len(car.springs) - 1)])
    driver.key("Ctrl+X", "Ctrl+V")
    assert (editor.document.masses, editor.document.springs) == (car.masses, car.springs)
    driver.key("Ctrl+A", "Ctrl+C")
    other = open_window(shafts := linkwork.load(example("pump-drive")))
    other.key("Ctrl+V")
    assert other.context.editor.document == shafts
