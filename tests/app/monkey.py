"""Random gestures in a real window. The seed also decides the clock and when results arrive."""

import random
from contextlib import suppress

from PySide6.QtCore import QEvent, QPoint, Qt, QThread, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QWidget,
)

import linkwork
from linkwork import Linkage
from linkwork.model.base import Part
from linkwork_app.design.shelf import TileView
from linkwork_app.export.dialog import ExportDialog
from linkwork_app.linkage.synthesis.cards import Card
from linkwork_app.measures.field import FormulaField
from linkwork_app.widgets.fields import QuantityField
from linkwork_app.widgets.tables.graph import Graph
from linkwork_app.widgets.tables.grid import Grid
from linkwork_app.window.plots import Plot
from linkwork_resources import example, examples
from tests.app.driver import LEFT, RIGHT, Driver, offered, read

KEYS = ["Esc", "Return", "Delete", "Space", "Space", "Left", "Right", "Up", "Down", "Home"]
KEYS += ["F", "+", "-", "Ctrl+A", "Ctrl+D"]
KEYS += ["Ctrl+C", "Ctrl+X", "Ctrl+V", "Ctrl+V", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Return"]
TEXTS = ["0", "-3", "0.5", "2,5", "12", "40", "90", "1 3/16", "2 in", "1e4", "1e-9", "1e30", "nan"]
TEXTS += ["", "x", "<b>&=1", "A", "ground"]
FORMULAS = ["max(t)", "d(B.x, t)", "rising(t, C.x, 70)", "1 / (t - 1)", "2 * measure", "max(", ""]
FORMULAS += ["flatness(C)", "hz(1)", "comfort(body)", 'rms("spring 1".force)', "handle(B, 90)"]
CELLS = ["0\t0\n1\t20\n2\t0", "2,1\n1,2", "5\n7", "Dwell\t1\nHarmonic\t1\t9", "a;b", ""]
ENDINGS = ["linkwork", "linkwork", "linkage2", "csv"]
LEAVING = ("New ", "Open", "Close", "Quit", "Gallery", "Export…", "Clear")


PAUSES = [0, 0, 0, 0.016, 0.016, 0.05, 0.3, 1.1]  # seconds between gestures


class HastyDriver(Driver):
    """Does not wait for the solver, unless it is `patient`."""

    def __init__(self, window, stepper):
        self.stepper, self.patient = stepper, True
        super().__init__(window)

    def pixel(self, at):
        """Within the window, even if the view has been refitted since the place was chosen."""
        pixel, inside = super().pixel(at), self.window.rect()
        return QPoint(
            min(max(pixel.x(), 0), inside.right()), min(max(pixel.y(), 0), inside.bottom())
        )

    def settle(self):
        while self.patient and not self._has_an_answer():
            assert self.stepper.ready, "the window is busy, yet no worker has anything to deliver"
            self.stepper.deliver()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()

    def _has_an_answer(self):
        scene = self.context.scene
        return not self.context.busy or (scene and scene.progress is not None)


class Monkey:
    """Answers every question at random too. `said` collects what the window tells it."""

    def __init__(self, window, stepper, folder, seed):
        self.driver, self.stepper = HastyDriver(window, stepper), stepper
        self.folder, self.random = folder, random.Random(seed)
        self.said, self._accepting = [], None
        QApplication.clipboard().clear()
        self.answering = QTimer(interval=1)
        self.answering.timeout.connect(self._answer_if_blocked)
        self.answering.start()
        self._adopt()

    def gesture(self):
        """Make one, and give its name."""
        gestures = {
            self.draw: 24,
            self.drag: 14,
            self.click: 8,
            self.key: 18,
            self.command: 12,
            self.context_menu: 5,
            self.edit_a_field: 12,
            self.use_a_control: 7,
            self.switch_tab: 4,
            self.scrub: 4,
            self.view_a_plot: 3,
            self.study: 5,
            self.make_a_kit: 3,
            self.measure: 6,
            self.edit_a_table: 6,
            self.synthesise: 3,
            self.open: 1,
            self.export: 1,
        }
        self.driver.patient = self.random.random() < 0.7
        (gesture,) = self.random.choices(list(gestures), list(gestures.values()))
        gesture()
        self._dismiss()
        self.stepper.advance(self.random.choice(PAUSES))
        for _ in range(self.random.randrange(3)):
            self.stepper.deliver()
        self._dismiss()
        return gesture.__name__

    def draw(self):
        self.driver.context.use_tool(self.random.choice(self.driver.context.tools).title)
        for _ in range(self.random.randint(1, 3)):
            self.random.choice([self.click, self.drag])()

    def drag(self):
        places = [self._place() for _ in range(self.random.randint(2, 3))]
        if self.random.random() < 0.15:  # interrupted
            self.driver.press(places[0])
            self.driver.hover(places[1])
            self.key()
            self.driver.release(places[1])
        else:
            self.driver.drag(*places, modifiers=self._modifiers())

    def click(self):
        click = self.driver.double_click if self.random.random() < 0.1 else self.driver.click
        click(self._place(), self._modifiers())

    def key(self):
        self._dismiss()
        self.driver.canvas.setFocus()
        typed = [*self.random.choice(["25", "8"]), "Return"]
        self.driver.key(*(typed if self.random.random() < 0.1 else [self.random.choice(KEYS)]))

    def command(self):
        commands = [
            each
            for each in self.driver.window.commands()
            if not each.title.startswith(LEAVING) and not each.menu.startswith(("Ex", "File/"))
        ]
        self.driver.view.perform(self.random.choice(commands))

    def context_menu(self):
        self.driver.click(self._place(), button=RIGHT)
        self._choose_from_menu()

    def _choose_from_menu(self):
        if menu := QApplication.activePopupWidget():
            actions = [a for a in menu.actions() if a.isEnabled() and a.text() and not a.menu()]
            menu.close()
            if actions:
                self.random.choice(actions).trigger()

    def edit_a_field(self):
        if field := self._widget(QLineEdit):
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, self.random.choice(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def use_a_control(self):
        kind = self.random.choice([QAbstractButton, QComboBox, QSlider])
        if widget := self._widget(kind):
            if kind is QAbstractButton:
                widget.click()
            else:
                keys = [Qt.Key.Key_Down, Qt.Key.Key_End, Qt.Key.Key_PageUp]
                QTest.keyClick(widget, self.random.choice(keys))

    def switch_tab(self):
        if self.random.random() < 0.3:
            self.driver.view.badges.badge.clicked.emit()
        elif (panel := self.driver.view.panel).isVisible():
            panel.refresh()
            self.driver.tab(self.random.choice(offered(panel)))

    def measure(self):
        """Right-click a plot or a result, drag on a plot, or type a formula."""
        view, choice = self.driver.view, self.random.random()
        results = [each for each in view.panel.findChildren(QWidget, "readout") if each.isVisible()]
        if choice < 0.25:
            view.context.measure_wanted.emit(
                self.random.choice([None, *self.driver.document.measures])
            )
            if field := self._widget(FormulaField):
                field.box.setPlainText(self.random.choice(FORMULAS))
                QTest.keyClick(field.box, Qt.Key.Key_Return)
        elif choice < 0.5 and results:
            QTest.mouseClick(self.random.choice(results), self.random.choice([LEFT, RIGHT]))
        elif plot := self._widget(Plot):
            heights = [round(plot.chart_layout().down(each.height)) for each in plot.chart.levels]
            start, end = (self.random.choice([*heights, 60, 90]) for _ in range(2))
            button = LEFT if heights and choice < 0.7 else RIGHT
            QTest.mousePress(plot.viewport(), button, pos=QPoint(150, start))
            QTest.mouseMove(plot.viewport(), QPoint(150, end))
            QTest.mouseRelease(plot.viewport(), button, pos=QPoint(150, end))
        if menu := QApplication.activePopupWidget():
            menus = [menu, *menu.findChildren(QMenu)]
            actions = [a for each in menus for a in each.actions() if a.isEnabled() and a.text()]
            menu.close()
            if actions:
                self.random.choice(actions).trigger()

    def study(self):
        """Make a number a parameter, open a page of the Design tab, or point at a result there."""
        tile, field = self._widget(TileView), self._widget(QuantityField)
        if tile and self.random.random() < 0.7:
            place = QPoint(*(self.random.randrange(size) for size in (tile.width(), tile.height())))
            QTest.mouseMove(tile, place)
            if self.random.random() < 0.5:
                QTest.mouseClick(tile, LEFT, pos=place)
        elif field and self.random.random() < 0.5:
            field.parent().customContextMenuRequested.emit(QPoint())
            self._choose_from_menu()
        else:
            self.driver.view.perform(self.random.choice(self.driver.workspace.designer.commands()))
        self.driver.settle()

    def make_a_kit(self):
        """Open the Make tab, in either of its views."""
        if maker := getattr(self.driver.workspace, "maker", None):
            self.driver.view.perform(maker.command())
            maker.stacker.explode(self.random.random() < 0.3)
            self.driver.settle()

    def edit_a_table(self):
        """Drag a handle, type in a cell or paste. With no table in sight, program an input."""
        driver, choice = self.driver, self.random.random()
        graph, grid = self._widget(Graph), self._widget(Grid)
        if graph and (choice < 0.6 or not grid):
            lanes = zip(graph.frames(), graph.lanes, strict=True)
            handles = [frame.pixel(h.x, h.y) for frame, lane in lanes for h in lane.handles]
            at = self.random.choice(handles or [40 + 40j])
            start = QPoint(round(at.real), round(at.imag))
            end = start + QPoint(self.random.randint(-80, 80), self.random.randint(-60, 60))
            QTest.mousePress(graph, LEFT, pos=start)
            QTest.mouseMove(graph, end)
            if choice < 0.1:
                QTest.keyClick(graph, Qt.Key.Key_Escape)
            QTest.mouseRelease(graph, LEFT, pos=end)
        elif grid and choice < 0.85:
            line = self.random.randrange(grid.model().rowCount())
            column = self.random.randrange(grid.model().columnCount())
            grid.choose(line, column)
            choices = grid.entries.choices(line, column)
            text = self.random.choice(choices)[0] if choices else self.random.choice(TEXTS)
            grid.typed.emit(line, column, text)
        elif grid:
            QApplication.clipboard().setText(self.random.choice(CELLS))
            QTest.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        elif inputs := getattr(driver.document, "inputs", ()):
            driver.context.editor.select([Part("inputs", self.random.randrange(len(inputs)))])
            with suppress(LookupError):
                motion = driver.view.panel.form.field("Motion")
                motion.activated.emit(motion.findText("Moves and dwells"))

    def view_a_plot(self):
        if plots := self.driver.view.plots.plots:
            commands = self.random.choice(plots).commands()
            if ways := [each for each in commands if each.menu in ("Spectrum", "Scale")]:
                self.driver.view.perform(self.random.choice(ways))

    def scrub(self):
        transport = self.driver.view.transport
        place = QPoint(self.random.randrange(transport.width()), transport.height() // 2)
        self.driver.mouse(QTest.mouseClick, transport.mapTo(self.driver.window, place), LEFT)

    def synthesise(self):
        """Select a target, which is drawn if need be, point at a card, and perhaps take it."""
        driver = self.driver
        if not isinstance(driver.document, Linkage):
            return
        if not driver.document.targets:
            driver.context.use_tool("Path")
            driver.drag(*(self._place() for _ in range(4)))
        driver.context.editor.select([linkwork.Part("targets", 0)])
        driver.settle()
        if card := self._widget(Card):
            card.pointed.emit(card)
            self.stepper.advance(0.1)
            if self.random.random() < 0.7:
                card.click()
            card.pointed.emit(None)

    def open(self):
        """Also while the last document is still being solved."""
        saved = sorted(self.folder.glob("*.link*"))
        view = self.driver.view
        self.driver.window.open(
            self.random.choice([*saved, example(self.random.choice(examples()))])
        )
        if self.driver.view is not view:
            self._adopt()

    def export(self):
        self.driver.canvas.setFocus()
        self.driver.key("Esc", "Ctrl+E")
        for dialog in self.driver.window.findChildren(ExportDialog):
            if dialog.isVisible():
                self.random.choice(dialog.families.buttons).click()
                dialog.destination.field.setText(
                    str(self.folder / f"{self.random.random():.9f}"[2:])
                )
                dialog.export.click()
                for _ in range(self.random.choice([0, 2, 6])):
                    self.stepper.deliver()

    def undo_everything(self):
        editor = self.driver.context.editor
        self.driver.context.cancel_gesture()
        while editor.undo_label:
            editor.undo()
        return editor.document

    def _adopt(self):
        # Saving must never reach the project's own examples.
        self.driver.window.document_file.save_to(self.folder / "start.linkwork")
        self.start = self.driver.document
        assert linkwork.load(self.folder / "start.linkwork") == self.start
        self.driver.context.said.connect(lambda message, _: self.said.append(message))

    def _modifiers(self):
        return self.random.choice(["", "", "", "", "Shift", "Ctrl", "Alt"])

    def _place(self):
        """Mostly a joint or the middle of a link, as they are shown."""
        view, document = self.driver.context.viewport, self.driver.document
        if isinstance(document, Linkage) and document.links and self.random.random() < 0.7:
            shown = self.driver.workspace.drawing.shown
            points = self.random.choice(list(shown.links.values())).points
            place = sum(map(shown.at, self.random.choices(points, k=2))) / 2
            pixel = view.to_pixels(place)
            if 0 < pixel.real < view.width and 0 < pixel.imag < view.height:
                return place
        across = self.random.choice([0.5, self.random.uniform(0.05, 0.95)])
        return view.to_world(
            complex(across * view.width, self.random.uniform(0.2, 0.95) * view.height)
        )

    def _widget(self, kind):
        widgets = [
            w for w in self.driver.view.findChildren(kind) if w.isVisible() and w.isEnabled()
        ]
        widgets = [
            w
            for w in widgets
            if not (kind is QAbstractButton and w.text().startswith(("Exa", "Export…")))
        ]
        return self.random.choice(widgets) if widgets else None

    def _answer_if_blocked(self):
        """Only a dialog that holds up the program is answered by the real clock."""
        if QThread.currentThread().loopLevel():
            self._answer()

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if popup := QApplication.activePopupWidget():
            popup.close()
        elif isinstance(dialog, QFileDialog):
            self._name_a_file(dialog)
        elif isinstance(dialog, QMessageBox):
            self.said.append(read(dialog))
            self.random.choice([b for b in dialog.buttons() if "Details" not in b.text()]).click()
        elif isinstance(dialog, ExportDialog):
            dialog.reject()
            self.stepper.deliver()
        elif dialog:
            self.random.choice([dialog.accept, dialog.reject])()

    def _name_a_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            dialog.reject()
        elif dialog is not self._accepting:
            self._accepting = dialog
            path = self.folder / f"{self.random.random():.9f}.{self.random.choice(ENDINGS)}"[2:]
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            # Not from the timer, which must be free to answer a question about the path.
            QTimer.singleShot(0, dialog, lambda: self._accept(dialog))

    def _accept(self, dialog):
        """A dialog whose question was answered with No stays open, and is then cancelled."""
        dialog.accept()
        if dialog.isVisible():
            dialog.reject()

    def _dismiss(self):
        QApplication.processEvents()
        while QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self._answer()
            QApplication.processEvents()
