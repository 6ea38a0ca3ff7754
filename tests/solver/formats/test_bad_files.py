"""Files as people damage, type and save them, and disks that refuse."""

import errno
import os

import pytest

import linkwork
from linkwork import Link, LinkworkError, Point, limits
from linkwork.formats import native
from linkwork.model.linkage import Linkage

GOOD = """{
 "format": 1, "kind": "linkage", "units": "mm",
 "points": {"軸": {"at": [0, 0], "anchor": true}, "B": {"at": [20, 0]}},
 "links": {"crank": {"points": ["軸", "B"], "mass": 2}},
 "inputs": [{"type": "rotary", "link": "crank", "about": "軸", "rpm": 30}]
}"""
MANY = "".join(f'"p{n}": {{"at": [0, 0]}}, ' for n in range(limits.PARTS))


def changed(old, new):
    assert old in GOOD
    return GOOD.replace(old, new, 1).encode()


BAD = {
    "empty": (b"", "the file is empty"),
    "truncated": (GOOD[:90].encode(), "line 3, column .*ends too soon"),
    "not text": (b'{"format": 1, "title": "\xe9"}', "byte 24 is not text"),
    "spare comma": (changed("30}", "30,}"), "line 5, .*no spare commas"),
    "curly quotes": (changed('"mm"', "“mm”"), r"plain spaces, signs and quotes.*u201c"),
    "another program's JSON": (b"[1, 2]", "not a Linkwork document"),
    "newer format": (changed('"format": 1', '"format": 3'), "format 3 is newer"),
    "quoted format": (changed('"format": 1', '"format": "1"'), "at format: .*without quotes"),
    "unknown kind": (changed("linkage", "Linkage"), "at kind: .*use linkage or vibration"),
    "unknown unit": (changed('"mm"', '"ft"'), "at units: .*'ft'.*use mm, cm, m or in"),
    "unknown key": (changed('"anchor"', '"fixed"'), "at points.軸: unknown key `fixed`"),
    "unknown input": (changed("rotary", "linear"), r"at inputs\[0\].type: .*'linear'"),
    "unknown name": (
        changed('"軸", "B"]', '"軸", "C"]'),
        "link crank names point C, which does not",
    ),
    "missing key": (changed(', "rpm": 30', ""), "input 1 has a missing key: .* either `rpm`"),
    "empty name": (changed('"B": {', '"": {'), "points.*length >= 1"),
    "repeated name": (changed('"B": {', '"軸": {'), "at points.軸: this is given twice"),
    "repeated key": (changed("30", '30, "rpm": 3'), r"at inputs\[0\].rpm: this is given twice"),
    "repeated point": (changed('"軸", "B"]', '"B", "B"]'), "link crank lists a point twice"),
    "NaN": (changed("[20,", "[NaN,"), r"at points.B.at\[0\]: expected a finite number"),
    "infinity": (changed("30", "1e999"), r"at inputs\[0\].rpm: expected a finite number"),
    "endless digits": (changed("30", "9" * 5000), "too many digits"),
    "negative mass": (changed('"mass": 2', '"mass": -2'), "at links.crank.mass: .*>= 0"),
    "text for a number": (changed("20", '"20"'), r"at points.B.at\[0\]: expected a number"),
    "half a character": (changed("crank", "\\ud800"), "at links: .*half a character"),
    "nested": (changed("[20, 0]", "[" * 50 + "]" * 50), "at points.B: this is nested too deeply"),
    "deeply nested": (changed("[20, 0]", "[" * 10**6), "nested too deeply"),
    "too many parts": (changed('"B": {', MANY + '"B": {'), "parts are more than the limit"),
    "vibration, negative mass": (
        b'{"format": 1, "kind": "vibration", "masses": {"car": {"mass": -1}}}',
        "at masses.car.mass: .*>= 0",
    ),
    "vibration, unknown name": (
        b'{"format": 1, "kind": "vibration", '
        b'"springs": [{"between": ["x", "road"], "stiffness": 1}]}',
        "spring 1 names the unknown mass 'x'",
    ),
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "чертежи").mkdir()
    path = tmp_path / "чертежи" / "曲柄.linkwork"
    path.write_bytes(GOOD.encode())
    return path


@pytest.mark.parametrize(("content", "cause"), BAD.values(), ids=BAD)
def test_the_message_names_the_file_the_place_and_the_cause(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(LinkworkError, match=cause) as refusal:
        linkwork.load(path)
    assert str(refusal.value).startswith(f"{path}: ")


def test_a_file_cut_anywhere_is_refused(path):
    for length in range(len(GOOD.encode())):
        path.write_bytes(GOOD.encode()[:length])
        with pytest.raises(LinkworkError):
            linkwork.load(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_and_windows_line_ends_give_the_clean_result(path, encoding):
    clean = linkwork.load(path)
    path.write_bytes(GOOD.replace("\n", "\r\n").encode(encoding))
    assert linkwork.load(path) == clean
    assert list(clean.points) == ["軸", "B"]


def test_a_huge_file_is_refused_by_its_size(path):
    os.truncate(path, limits.FILE_BYTES + 1)
    with pytest.raises(LinkworkError, match="64,000,001 bytes are more than the limit"):
        linkwork.load(path)


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(LinkworkError, match=r"gone\.linkwork: No such file"):
        linkwork.load(tmp_path / "gone.linkwork")
    with pytest.raises(LinkworkError, match="its folder does not exist"):
        linkwork.save(Linkage("mm"), tmp_path / "gone" / "a.linkwork")


def test_a_full_disk_leaves_the_old_file_whole(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LinkworkError, match="No space left"):
        linkwork.save(Linkage("mm"), path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == GOOD.encode()


@pytest.mark.parametrize(
    "document",
    [
        Linkage("mm", points={"A": Point((float("nan"), 0))}),
        Linkage("mm", links={"a": Link(("A",))}),
    ],
)
def test_a_document_that_could_not_be_read_back_is_not_saved(path, document):
    with pytest.raises(LinkworkError):
        linkwork.save(document, path)
    assert path.read_bytes() == GOOD.encode()


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither these modes nor free symlinks")
def test_saving_keeps_a_link_to_the_file_and_its_privacy(path):
    path.chmod(0o600)
    shortcut = path.with_name("shortcut.linkwork")
    shortcut.symlink_to(path)
    linkwork.save(Linkage("in"), shortcut)
    assert linkwork.load(path) == Linkage("in")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_small_file_of_very_many_entries_is_refused_before_it_is_parsed():
    with pytest.raises(LinkworkError, match="numbers and names are more than the limit"):
        native.loads(b"[" + b"{}," * (limits.FILE_ENTRIES + 1))
