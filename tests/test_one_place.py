"""Code that is for any part asks a coupling, and does not name its kind."""

import ast
import re
from pathlib import Path

import pytest

import linkwork
import linkwork_app

OWN = {"rack": "rack", "cam": "cam", "geneva": ("geneva", "gear")}  # how their modules' names begin

# Beside those, only these may name a kind.
LISTS = {"linkwork/__init__.py", "linkwork/model/linkage.py"}
JOINTS = {"linkwork/multibody/joints/__init__.py"}
EXAMPLES = {"linkwork_app/window/examples.py"}  # by the names of their files
ELSEWHERE = {
    "rack": {
        *LISTS,
        *JOINTS,
        "linkwork_app/linkage/parts/gears.py",  # the Gear tool, on a link that slides
    },
    "cam": {
        *LISTS,
        *JOINTS,
        # Lists that take in one of its modules.
        "linkwork/model/plots.py",  # of the measures' names in files
        "linkwork/analysis/plot_quantities.py",  # of measures: `cam_series`
        "linkwork/kinematics/motion.py",  # of columns: `cam_series`
        "linkwork/analysis/findings.py",  # of findings: `cam_findings`
        "linkwork/analysis/unbounded.py",  # of jumps in speed: `cam_findings`
        "linkwork/design/locators.py",  # of values that move the drawing: `cam_edits`
        "linkwork_app/linkage/tools/grips.py",  # of grips: `cam_grip`
        "linkwork/kit/links.py",  # a remedy suggests one
    },
    "geneva": {
        *JOINTS,
        "linkwork/model/parameters.py",  # its slots are a whole number
        "linkwork/formats/linkage2/writer.py",  # that format has gears, but not these
    },
}


def words_in(source):
    """Those of its names and strings, but not of its comments and docstrings."""
    tree = ast.parse(source)
    statements = (node.value for node in ast.walk(tree) if isinstance(node, ast.Expr))
    prose = {node for node in statements if isinstance(node, ast.Constant)}
    fields = (v for node in ast.walk(tree) if node not in prose for _, v in ast.iter_fields(node))
    text = " ".join(each for each in fields if isinstance(each, str))
    return {word.lower().removesuffix("s") for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", text)}


@pytest.fixture(scope="module")
def sources():
    roots = (Path(package.__file__).parent for package in (linkwork, linkwork_app))
    return {
        path.relative_to(root.parent): path.read_text("utf-8")
        for root in roots
        for path in root.rglob("*.py")
    }


@pytest.mark.parametrize("kind", ELSEWHERE)
def test_only_its_own_modules_name_a_kind(sources, kind):
    naming = [p for p, text in sources.items() if kind in text.lower() and kind in words_in(text)]
    others = {path.as_posix() for path in naming if not path.stem.startswith(OWN[kind])}
    assert others - EXAMPLES == ELSEWHERE[kind]


@pytest.mark.parametrize(
    "source", ["document.racks", "kind == 'racks'", "import a.racks", "RackMesh()", "rack_force=1"]
)
def test_a_name_is_seen_however_it_is_spelt(source):
    assert "rack" in words_in(source)
    assert "rack" not in words_in(f'"""{source}"""\ntrack = bracket  # {source}')
