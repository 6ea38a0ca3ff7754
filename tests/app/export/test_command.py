"""`linkwork export`. Each format is read back by something that did not write it."""

import os
import re
import shlex
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
import pytest
import trimesh
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtGui import QImage, QImageReader

import linkwork
from linkwork import Link, Point, Rotary, Slider
from linkwork.model.linkage import Linkage
from linkwork_app.cli import main
from linkwork_app.export import frames, settings
from linkwork_resources import example

ODD = "--size", "321x243"
RED = "#ff0000"
# One turn a second, with the only red thing in the picture at the crank's tip.
CRANK = Linkage(
    "mm",
    points={"A": Point((0, 0), anchor=True), "<b>& =1": Point((20, 0), colour=RED)},
    links={"crank": Link(("A", "<b>& =1"))},
    inputs=(Rotary("crank", "A", 60),),
)
# The rod of 10 stands upright, and binds, when the crank of 20 has turned 30°: at 1/12 s.
LOCKING = replace(
    CRANK,
    points={
        **CRANK.points,
        "S": Point((30, 0)),
        "P": Point((5, 0), anchor=True),
        "Q": Point((40, 0), anchor=True),
    },
    links={**CRANK.links, "rod": Link(("<b>& =1", "S"))},
    sliders=(Slider("S", ("P", "Q")),),
)


@pytest.fixture
def export(qapp, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and checks its exit status."""
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")

    def run(document, *words, status=0):
        file = example(document) if isinstance(document, str) else tmp_path / "in.linkwork"
        if not isinstance(document, str):
            linkwork.save(document, file)
        assert main(["export", str(file), *map(str, words)]) == status

    return run


def pixels(source):
    image = source if isinstance(source, QImage) else QImage(str(source))
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)


def tip(picture):
    """The red point's place, from the picture's centre, with y up."""
    rows, columns = np.nonzero((picture[..., 0] > 200) & (picture[..., 1] < 60))
    height, width = picture.shape[:2]
    return complex(columns.mean() - (width - 1) / 2, (height - 1) / 2 - rows.mean())


def degrees(pictures):
    return np.degrees(np.unwrap([np.angle(tip(picture)) for picture in pictures]))


def gif(path):
    reader = QImageReader(str(path))
    read = [(pixels(reader.read()), reader.nextImageDelay()) for _ in range(reader.imageCount())]
    return [picture for picture, _ in read], {delay for _, delay in read}, reader.loopCount()


def on_disk(folder="."):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.JPEG"])
@pytest.mark.parametrize(("moment", "angle"), [(0.25, 90), (7.375, 135), (-0.25, -90)])
def test_a_picture_shows_the_pose_at_its_time(export, name, moment, angle):
    export(CRANK, name, "--size", "641x483", "--time", moment)
    assert pixels(name).shape == (483, 641, 4)
    assert degrees([pixels(name)]) == pytest.approx([angle], abs=1)
    assert QImageReader.imageFormat(name).data() == (b"png" if "png" in name else b"jpeg")


def test_lines_and_text_scale_with_the_size(export):
    export("jansen", "small.png", "--size", "640x480", "--plots", "--no-grid")
    export("jansen", "large.png", "--size", "1280x960", "--plots", "--no-grid")
    ink = [(255 - pixels(name)[..., :3]).mean() for name in ("small.png", "large.png")]
    assert ink[1] == pytest.approx(ink[0], rel=0.05)


def test_theme_and_transparency_choose_the_paper(export):
    papers = []
    for words in ((), ("--theme", "dark"), ("--transparent",)):
        export(CRANK, "a.png", *ODD, "--no-grid", *words)
        papers.append(pixels("a.png")[-1, -1].tolist())
    assert papers == [[255, 255, 255, 255], [0x15, 0x18, 0x1E, 255], [0, 0, 0, 0]]


def test_svg_is_vector_and_its_text_stays_text(export):
    def texts(*words):
        export(replace(CRANK, title="bell \a"), "a.svg", *ODD, *words)
        root = ElementTree.parse("a.svg").getroot()
        assert root.get("viewBox") == "0 0 321 243"
        assert root.findall(".//{*}path") and not root.findall(".//{*}image")
        return {each.text for each in root.iterfind(".//{*}text")}

    assert texts() == {"A", "<b>& =1"}
    assert texts("--no-labels") == set()
    assert "time (s)" in texts("--plots")


def test_svg_text_has_a_valid_list_of_fonts_that_ends_in_sans_serif(export):
    export(replace(CRANK, title='<g font-family="x">'), "a.svg", *ODD, "--plots")
    root = ElementTree.parse("a.svg").getroot()
    (fonts,) = {each.get("font-family") for each in root.iterfind(".//{*}text")}
    assert re.fullmatch(r"('\w[\w -]*', )+sans-serif", fonts)
    assert root.findtext("{*}title") == '<g font-family="x">'


def test_pdf_is_one_vector_page_of_the_size(export):
    export(replace(CRANK, title="(Кривошип) <&"), "a.pdf", "--size", "800x600")
    reader = PdfReader("a.pdf", strict=True)
    (page,) = reader.pages
    assert (page.mediabox.width, page.mediabox.height) == (600, 450)
    assert (reader.metadata.title, len(page.images)) == ("(Кривошип) <&", 0)
    assert "<b>&" in page.extract_text()


def test_frames_are_even_over_one_cycle_in_one_view(export):
    export(CRANK, "new/frames/", "--frames", 8, "--size", "641x483")
    names = [f"frame-000{n}.png" for n in range(1, 9)]
    assert on_disk("new/frames") == {*names}
    pictures = [pixels(f"new/frames/{name}") for name in names]
    assert degrees(pictures) == pytest.approx(np.arange(8) * 45, abs=1)
    assert np.ptp([abs(tip(picture)) for picture in pictures]) < 1


def test_a_gif_loops_without_a_hitch_in_true_colours(export):
    export(CRANK, "a.gif", "--size", "641x483", "--fps", 20, "--speed", 2)
    pictures, delays, loops = gif("a.gif")
    assert (delays, loops) == ({50}, -1)
    assert degrees(pictures) == pytest.approx(np.arange(10) * 36, abs=1)
    export(CRANK, "a.png", "--size", "641x483", "--time", 0.9)
    errors = abs(pictures[-1] - pixels("a.png"))
    assert (np.median(errors), errors.max() < 20) == (0, True)


def test_mp4_of_an_odd_size_covers_its_range(export):
    export(
        CRANK,
        "a.mp4",
        "--size",
        "641x483",
        "--start",
        0.25,
        "--end",
        0.75,
        "--fps",
        24,
        "--speed",
        1,
    )
    content = Path("a.mp4").read_bytes()
    assert struct.unpack_from(
        ">HH", content, content.index(b"avc1", content.index(b"stsd")) + 28
    ) == (642, 484)
    assert struct.unpack_from(">I", content, content.index(b"stsz") + 12) == (13,)
    with av.open("a.mp4") as video:
        assert video.streams.video[0].average_rate == 24
        pictures = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert degrees(pictures) == pytest.approx(90 + np.arange(13) * 15, abs=1.5)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ("subway-car", ()),
        ("subway-car", ("--mode", 2)),
        ("subway-car", ("--start", 5, "--end", 5.05)),
        ("double-pendulum", ("--end", 0.5)),
        ("bounce-and-pitch-car", ("--mode", 1)),
    ],
)
def test_every_kind_of_view_moves(export, document, words):
    export(document, "f/", "--frames", 3, *ODD, "--plots", *words)
    assert len({pixels(f"f/{name}").tobytes() for name in on_disk("f")}) == 3


def test_a_lock_ends_the_export_after_everything_before_it(export, capsys):
    export(LOCKING, "f/", *ODD, "--end", 0.2, "--frames", 11, status=3)
    assert len(on_disk("f")) == 5  # at 0, 0.02, ... 0.08 s
    assert "locks at 0.0833333" in capsys.readouterr().err
    export(LOCKING, "a.png", *ODD, "--time", 0.05)
    export(LOCKING, "late.png", *ODD, "--time", 0.5, status=3)
    export(LOCKING, "late.dxf", "--time", 0.5, status=3)
    export(LOCKING, "f/", *ODD, "--frames", 2, status=3)
    assert (pixels("f/frame-0002.png") == pixels("late.png")).all()


def test_the_gif_of_a_lock_rocks(export):
    export(LOCKING, "a.gif", "--frames", 8, status=3)
    heights = np.array([tip(picture).imag for picture in gif("a.gif")[0]])
    assert heights / heights.max() == pytest.approx(
        2 * np.sin(np.radians([-30, -15, 0, 15, 30, 15, 0, -15])), abs=0.03
    )


def test_parts(export):
    export(CRANK, "a.svg", "--parts", "flat", "--width", "1 cm", "--hole", 3)
    assert [hole.get("r") for hole in ElementTree.parse("a.svg").iterfind(".//{*}circle")] == [
        "1.5"
    ] * 2
    export(CRANK, "a.dxf")
    export(CRANK, "a.csv")
    assert on_disk() == {"a.svg", "a.dxf", "a.csv"}


def test_a_kit_to_cut_print_and_list(export):
    export(CRANK, "a.svg", "--parts", "kit", "--sheet", "4 in x 80", "--pin", 4, "--kerf", 0.1)
    page = ElementTree.parse("a.svg").getroot()
    assert (page.get("width"), page.get("height")) == ("101.6mm", "80mm")
    assert {hole.get("r") for hole in page.iterfind("{*}g[@id='holes']/{*}circle")} == {"2.05"}
    export(CRANK, "a.3mf", "--parts", "assembled", "--time", 0.25, "--width", 8, "--thickness", 2)
    crank = trimesh.load_scene("a.3mf").geometry["crank"]
    assert crank.bounds.ravel() == pytest.approx([-4, -4, 2.3, 4, 24, 4.3], abs=0.01)
    export(CRANK, "a.stl", "--parts", "test")
    assert trimesh.load_mesh("a.stl").body_count == 2
    export(CRANK, "a.csv", "--parts", "kit")
    assert Path("a.csv").read_text("utf-8-sig").startswith("number,count,part,size,for")


def test_stale_frames_go_and_the_users_files_stay(export):
    export(CRANK, "f/", "--frames", 5, *ODD)
    theirs = {"notes.txt", "frame-0099.png", "frame-0001 copy.png"}
    for name in theirs:
        Path("f", name).write_text("mine")
    export(CRANK, "f/", "--frames", 2, *ODD)
    assert on_disk("f") == {"frame-0001.png", "frame-0002.png", *theirs}
    export(CRANK, "f/", "--frames", 99, *ODD, status=2)
    assert Path("f/frame-0099.png").read_text() == "mine"


@pytest.mark.parametrize("out", ["a.gif", "a.mp4", "f/", "new/f/"])
@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(28, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failed_export_leaves_the_disk_as_it_was(export, monkeypatch, out, failure, status):
    def contents():
        return {p: p.is_file() and p.read_bytes() for p in Path().rglob("*")}

    if not out.startswith("new"):
        export(CRANK, out, "--frames", 3, *ODD)
    before, draw, calls = contents(), frames.Framing.pixels, iter(range(12))

    def failing(framing, moment):
        if next(calls, None) is None:
            raise failure
        return draw(framing, moment)

    monkeypatch.setattr(frames.Framing, "pixels", failing)
    export(CRANK, out, "--frames", 20, "--size", "64x48", status=status)
    assert contents() == before


def test_a_failure_while_frames_are_swapped_brings_the_earlier_ones_back(export, monkeypatch):
    export(CRANK, "f/", "--frames", 3, *ODD)
    rename, moves = os.rename, iter(range(100))

    def failing(source, target):
        if next(moves) == 4:
            raise PermissionError(13, "In use")
        rename(source, target)

    monkeypatch.setattr(os, "rename", failing)
    export(CRANK, "f/", "--frames", 2, "--size", "64x48", status=2)
    assert [pixels(f"f/{name}").shape[1] for name in on_disk("f")] == [321] * 3


@pytest.mark.parametrize(
    ("document", "words", "cause"),
    [
        (CRANK, ["a.bmp"], "end the name with"),
        (CRANK, ["gone/a.png"], "its folder does not exist"),
        (CRANK, ["a.png", "--size", "99999x100"], "pixels a side are more than the limit"),
        (CRANK, ["a.png", "--size", "9000x9000"], "pixels are more than the limit"),
        (CRANK, ["a.mp4", "--size", "8000x8000"], "pixels in MP4 are more than the limit"),
        (CRANK, ["a.png", "--size", "0x100"], "at least 16 pixels"),
        (CRANK, ["f/", "--frames", 10**9], "frames are more than the limit"),
        (CRANK, ["f/", "--speed", 1e-9], "frames are more than the limit"),
        (CRANK, ["f/", "--frames", 0], "above zero"),
        (CRANK, ["f/", "--start", 2, "--end", 1], "before the start"),
        (CRANK, ["a.gif", "--fps", 30], "10, 20, 25, 50"),
        (CRANK, ["a.jpg", "--transparent"], "no meaning for JPEG"),
        (CRANK, ["a.dxf", "--width", 4, "--hole", 5], "do not fit"),
        (CRANK, ["a.png", "--set", "rod=5"], "No motor turns a link"),
        (replace(CRANK, inputs=()), ["a.gif"], "add a motor"),
        ("subway-car", ["a.png", "--mode", 4], "no mode 4"),
        ("subway-car", ["a.png", "--time", -1], "the motion runs from"),
        (CRANK, ["a.dxf", "--parts", "flat", "--kerf", 0.1], "use --parts kit"),
        (CRANK, ["a.dxf", "--page", 2], "the kit takes 1 sheet"),
        (CRANK, ["a.3mf", "--kerf", 0.1], "no meaning for 3MF"),
        (CRANK, ["a.3mf", "--thickness", 0], "thickness"),
        ("subway-car", ["a.dxf"], "no parts to make"),
    ],
)
def test_bad_input_is_refused_with_its_cause(export, capsys, document, words, cause):
    export(document, *words, status=2)
    assert cause in capsys.readouterr().err
    assert not on_disk()


def test_set_turns_the_input_first(export):
    export(CRANK, "a.png", *ODD, "--set", "crank=60")
    assert degrees([pixels("a.png")]) == pytest.approx([60], abs=1)


def test_without_pyav_the_message_gives_the_install_line(export, capsys, monkeypatch):
    monkeypatch.setattr(settings, "find_spec", lambda name: None)
    export(CRANK, "a.mp4", status=2)
    lines = [shlex.split(line) for line in capsys.readouterr().err.splitlines()[1:]]
    assert [sys.executable, "-m", "pip", "install", "av"] in lines
    assert ["uv", "pip", "install", "--python", sys.executable, "av"] in lines


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot ask a process to stop")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_with_no_display_it_shows_progress_and_leaves_nothing_for_good(export, ending):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    code = "import sys, linkwork_app.cli as cli; sys.exit(cli.main())"
    words = "export", example("four-bar"), "f/", "--frames", "100000"
    with subprocess.Popen(
        [sys.executable, "-c", code, *words], stderr=subprocess.PIPE, env=environment
    ) as process:
        progress, deadline = b"", time.monotonic() + 60
        while b"/100000" not in progress and process.poll() is None and time.monotonic() < deadline:
            progress += process.stderr.read1()
        process.send_signal(signal.Signals[ending])
        process.communicate()
    assert b"/100000" in progress
    if ending == "SIGTERM":
        assert (process.returncode, on_disk()) == (130, set())
    export(CRANK, "f/", "--frames", 1, *ODD)
    assert on_disk() == {"f", "f/frame-0001.png"}
