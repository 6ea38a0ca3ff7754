"""No verb loses a document, and no way of stopping one shows a traceback."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import linkwork
from linkwork_app.cli import main
from linkwork_resources import example

COMMANDS = [
    ("run", "--out", "out.csv"),
    ("convert", "out.linkwork"),
    ("convert", "out.linkage2"),
    *(("export", f"out.{ending}") for ending in ("png", "svg", "pdf", "gif", "mp4", "dxf", "csv")),
]
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")


@pytest.fixture(autouse=True)
def folder(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(example("four-bar"), "in.linkwork")
    shutil.copyfile(example("jansen"), "other.linkwork")


def status(verb, *words):
    return main([verb, "in.linkwork", *words])


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("put", [shutil.copyfile, os.symlink, os.link])
def test_no_verb_replaces_a_document_by_any_name(command, put, capsys):
    put("other.linkwork", command[-1])
    before = contents()
    assert (status(*command), contents()) == (2, before)
    assert "--force" in capsys.readouterr().err


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("put", [os.symlink, os.link])
def test_not_even_force_replaces_the_input(command, put):
    put("in.linkwork", command[-1])
    before = contents()
    assert (status(*command, "--force"), contents()) == (2, before)


@pytest.mark.parametrize("command", COMMANDS[:4])
def test_force_replaces_a_document(command):
    shutil.copyfile("other.linkwork", command[-1])
    assert status(*command, "--force") == 0
    assert Path(command[-1]).read_bytes() != Path("other.linkwork").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32-be"])
def test_a_document_is_known_in_any_encoding_even_if_it_is_damaged(encoding):
    text = '\n {"description": "' + "x" * 9000 + '", "kind" : "vibration", "format": 7, "mas'
    Path("notes.bak").write_text(text, encoding)
    assert status("run", "--out", "notes.bak") == 2


def test_a_linkage2_file_is_known_by_its_content():
    linkwork.save(linkwork.load("other.linkwork"), "a.linkage2")
    Path("a.linkage2").rename("a.svg")
    assert status("export", "a.svg") == 2


@pytest.mark.parametrize("command", [COMMANDS[0], COMMANDS[4]])
def test_an_earlier_result_is_replaced_without_force(command):
    assert (status(*command), status(*command)) == (0, 0)


@pytest.mark.parametrize("command", [*COMMANDS, ("export", "out/"), ("run", "--out", "out/a.csv")])
def test_a_loop_of_links_is_one_message(command, capsys):
    name = Path(Path(command[-1]).parts[0])
    name.symlink_to(name)
    assert status(*command) == 2
    assert "symbolic links" in capsys.readouterr().err


@posix
@pytest.mark.parametrize("words", [(), ("export", "in.linkwork", "a.gif")])
@pytest.mark.parametrize("module", ["argparse", "numpy._core.multiarray", "PySide6.QtGui"])
def test_ctrl_c_during_any_import_is_quiet(module, words):
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"sys.addaudithook(lambda event, details: event == 'import' and details[0] == {module!r}"
        f" and signal.raise_signal({int(signal.SIGINT)}));"
        "from linkwork_app.cli import main; sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, b"")
