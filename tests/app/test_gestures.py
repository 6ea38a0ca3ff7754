"""Random gestures raise nothing, draw no Qt warning, stretch no link, and can all be undone.

For a long run: GESTURES=20000 make test ARGS=tests/app/test_gestures.py
"""

import os

import pytest

from linkwork import Linkage, load
from linkwork.formats import native
from linkwork.model.vibration import Vibration
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_resources import example, examples
from tests.app.monkey import Monkey
from tests.solver.drawings import paths, stretch

EACH = 50
STARTS = [Linkage("mm"), *(load(example(name)) for name in examples()), Vibration()]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GESTURES", 400)) // EACH))
def test_random_gestures(open_window, tmp_path, seed):
    window = open_window(STARTS[4 * seed % len(STARTS)]).window
    monkey = Monkey(window, tmp_path, seed)
    try:
        for _ in range(EACH):
            monkey.gesture()
            context = monkey.driver.context
            assert native.loads(native.dumps(context.editor.committed)) == context.editor.committed
            if isinstance(scene := context.scene, LinkageScene):
                assert "could not keep" not in scene.run.trouble
                for motion in (scene.motion, scene.run.pose(context.playback.time)[0]):
                    assert stretch(scene.document, paths(motion)) <= 1e-6 * scene.mechanism.size
        assert not [message for message in monkey.said if "could not keep" in message]
        assert monkey.undo_everything() == monkey.start
        while window.isVisible() and not window.close():  # while that is being solved
            pass
    finally:
        monkey.answering.stop()
