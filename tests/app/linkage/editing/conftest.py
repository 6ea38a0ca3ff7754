import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linkwork import Link, Point, Rotary
from linkwork.model.linkage import Linkage


@pytest.fixture
def blank(open_window):
    """An empty canvas, about 200 mm across."""
    return open_window(Linkage("mm"))


@pytest.fixture
def four_bar():
    """A crank-rocker: crank 20, coupler 65, rocker 50, at a turn in 2 s."""
    return Linkage(
        "mm",
        points={
            "A": Point((0, 5), anchor=True),
            "B": Point((0, 25)),
            "C": Point((60, 50), trace=True),
            "D": Point((90, 10), anchor=True),
        },
        links={"crank": Link(("A", "B")), "coupler": Link(("B", "C")), "rocker": Link(("D", "C"))},
        inputs=(Rotary("crank", "A", 30),),
    )


@pytest.fixture
def user(open_window, four_bar):
    """The four-bar in a window, with room around it."""
    user = open_window(four_bar)
    user.key("-", "-")
    return user


@pytest.fixture
def write():
    """Types on the canvas, with Enter after each text."""

    def write(user, *texts):
        for text in texts:
            for letter in text:
                QTest.keyClick(user.window.windowHandle(), Qt.Key(ord(letter.upper())))
            user.key("Return")

    return write


@pytest.fixture
def choose():
    """Picks an entry of one of the panel's lists, with the keyboard."""

    def choose(user, label, title):
        field = user.field(label)
        field.setFocus()
        steps = field.findText(title) - field.currentIndex()
        assert field.findText(title) >= 0
        user.key(*["Down" if steps > 0 else "Up"] * abs(steps))
        user.canvas.setFocus()

    return choose
