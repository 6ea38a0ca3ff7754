"""What is remembered from one start to the next."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication

from linkwork_app.scene.look import DARK, LIGHT, THEMES, Look

RECENT = 10


class Preferences(QObject):
    """Kept in `folder`, beside the log and the unsaved work."""

    changed = Signal()  # the look, or which panes are shown

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self._settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.changed)

    def save(self) -> None:
        self._settings.sync()

    @property
    def look(self) -> Look:
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = THEMES.get(self.theme, DARK if dark else LIGHT)
        return Look(theme, grid=self.shows("grid"), labels=self.shows("labels"))

    @property
    def theme(self) -> str:
        """One of "light", "dark" and "system"."""
        return str(self._settings.value("theme", "system"))

    def choose_theme(self, name: str) -> None:
        self._settings.setValue("theme", name)
        self.changed.emit()

    def shows(self, thing: str) -> bool:
        return bool(self._settings.value(f"show/{thing}", True, bool))

    def show(self, thing: str, shown: bool) -> None:
        self._settings.setValue(f"show/{thing}", shown)
        self.changed.emit()

    def layout(self, name: str) -> QByteArray:
        state = self._settings.value(f"layout/{name}")
        return state if isinstance(state, QByteArray) else QByteArray()

    def keep_layout(self, name: str, state: QByteArray) -> None:
        self._settings.setValue(f"layout/{name}", state)

    @property
    def recent(self) -> list[Path]:
        """Files opened or saved, the latest first."""
        paths = self._settings.value("recent", [], list)
        return [Path(str(path)) for path in paths] if isinstance(paths, list) else []

    def remember(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent if other != path)]
        self._settings.setValue("recent", [str(each) for each in paths[:RECENT]])

    @property
    def export_folder(self) -> Path | None:
        """Where the last export went, if that is still there."""
        folder = str(self._settings.value("exports", ""))
        return Path(folder) if os.path.isdir(folder) else None  # noqa: PTH112 (it never raises)

    def remember_export(self, path: Path) -> None:
        self._settings.setValue("exports", str(path.parent))

    def forget_recent(self) -> None:
        self._settings.remove("recent")
