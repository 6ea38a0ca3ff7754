"""A recovery copy of each window's unsaved work, which outlives a crash.

Each has a folder of its own, and a lock that tells whether its process is still alive.
"""

import json
import shutil
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal

from linkwork import LinkworkError, load, save
from linkwork.formats.disk import naming, replacing
from linkwork.model.document import Document


@dataclass(frozen=True)
class Origin:
    """Where a document came from. `stamp` is its file's time of change, as last read or written."""

    name: str = "Untitled"
    path: str = ""
    stamp: int = 0


class RecoveryCopy(QObject):
    """Writes in the background, in the order asked."""

    failed = Signal(str)

    def __init__(self, home: Path, name: str = "") -> None:
        super().__init__()
        self.folder = home / (name or uuid.uuid4().hex)
        self.file = self.folder / "document.linkwork"
        self._origin = self.folder / "origin.json"
        self._lock = QLockFile(f"{self.folder}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its process has gone, however old
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="autosave")

    @staticmethod
    def abandoned(home: Path) -> Iterator["RecoveryCopy"]:
        """The copies that no running window holds. Each is locked until it is closed."""
        for file in sorted(home.glob("*/document.linkwork")):
            copy = RecoveryCopy(home, file.parent.name)
            if copy._lock.tryLock(0) and file.exists():
                yield copy

    def read(self) -> tuple[Document, Origin]:
        origin = Origin()
        with suppress(OSError, ValueError, TypeError):  # the work matters more than its name
            origin = Origin(**json.loads(self._origin.read_bytes()))
        return load(self.file), origin

    def keep(self, document: Document, origin: Origin) -> None:
        self._writer.submit(self._write, document, origin)

    def drop(self) -> None:
        self._writer.submit(shutil.rmtree, self.folder, ignore_errors=True)

    def close(self) -> None:
        """Finish writing, and leave what there is to the next start."""
        self._writer.shutdown()
        self._lock.unlock()

    def _write(self, document: Document, origin: Origin) -> None:
        try:
            with naming(self.folder):
                self.folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            with replacing(self._origin) as draft:
                draft.write_text(json.dumps(asdict(origin)))
            save(document, self.file)
        except LinkworkError as error:
            self.failed.emit(str(error))
