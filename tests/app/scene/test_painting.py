import pytest
from PySide6.QtGui import QImage, QPainter

from linkwork.model.linkage import Linkage
from linkwork_app.linkage.view.scenes import unsolved_scene
from linkwork_app.scene.look import DARK, Look
from linkwork_app.scene.painting import paint_frame, ruled_paper
from linkwork_app.scene.viewport import Viewport


@pytest.mark.parametrize("scale", [1, 1.5, 2])
@pytest.mark.parametrize("look", [Look(), Look(DARK, grid=False)])
def test_ruled_paper_is_the_picture_that_is_painted_without_it(qapp, look, scale):
    scene, view = unsolved_scene(Linkage("mm")), Viewport(3 + 7j, 2.3, 300, 200)

    def painted(paper):
        image = QImage(round(300 * scale), round(200 * scale), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        image.fill("red")
        with QPainter(image) as painter:
            paint_frame(painter, scene, view, look, 0.0, paper)
        return image

    assert painted(ruled_paper(view, look, scale)) == painted(None)
