import itertools

import pytest
from PySide6.QtWidgets import QApplication

from linkwork import Linkage
from linkwork.model.vibration import Vibration
from linkwork_app.window.tool_bar import ToolButton


@pytest.mark.parametrize("document", [Linkage("mm"), Vibration()], ids=["linkage", "vibration"])
def test_every_tool_has_its_key_and_takes_its_button_without_moving_any(open_window, document):
    user = open_window(document)
    user.window.resize(user.window.minimumSize())
    user.settle()
    bar = user.view.tool_bar
    buttons = bar.findChildren(ToolButton)
    boxes = [button.geometry() for button in buttons]
    assert len(buttons) <= 13 and boxes[-1].right() < bar.width()
    assert all(a.right() < b.left() for a, b in itertools.pairwise(boxes))
    for tool in user.context.tools:
        user.key(tool.key)
        assert user.context.tool is tool
        assert [button.text() for button in buttons if button.isChecked()] == [tool.title]
        assert [button.geometry() for button in buttons] == boxes


def test_a_shared_button_lists_its_tools_and_remembers_the_last(open_window):
    user = open_window("four-bar")
    (button,) = (b for b in user.view.findChildren(ToolButton) if b.text() == "Spring")
    user.click_on(button, button.caret.center())
    menu = QApplication.activePopupWidget()
    actions = {action.text(): action for action in menu.actions()}
    assert set(actions) == {"Spring", "Torsion spring", "Mass", "Force", "Torque", "Stop"}
    assert actions["Torque"].shortcut().toString() == "Q" and user.context.tool.title == "Select"
    menu.close()
    actions["Torque"].trigger()
    user.key("Esc")
    assert (user.context.tool.title, button.text()) == ("Select", "Torque")
    user.click_on(button)
    assert user.context.tool.title == "Torque" and not QApplication.activePopupWidget()
