"""A folder of numbered PNG frames."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.formats.disk import drafting, followed, naming
from linkwork_app.export.framing import Framing
from linkwork_app.export.stills import is_own_png, write_png

NAME = re.compile(r"frame-\d{4,}\.png")


def earlier_frames(folder: Path) -> list[Path]:
    """The frames of an earlier export. A file that only has a frame's name is not one."""
    named = (path for path in folder.glob("frame-*.png") if NAME.fullmatch(path.name))
    return sorted(filter(is_own_png, named))


def write_frames(framing: Framing, times: Floats, folder: Path) -> Iterator[int]:
    """Write frames aside, counting them, and only then swap them for the earlier export's."""
    digits = max(4, len(str(len(times))))
    names = [f"frame-{number:0{digits}}.png" for number in range(1, len(times) + 1)]
    with naming(folder), ExitStack() as tidy:
        if followed(folder).exists() and not folder.is_dir():
            raise LinkworkError("this is a file, and frames need a folder: choose another name.")
        for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            missing.mkdir(exist_ok=True)
            tidy.callback(_remove_if_empty, missing)
        _require_free(folder, names)
        aside = tidy.enter_context(drafting(folder))
        for count, (name, time) in enumerate(zip(names, times, strict=True), 1):
            write_png(framing.pixels(time), aside / name)
            yield count
        _require_free(folder, names)
        leaving = [(path, aside / f"earlier-{path.name}") for path in earlier_frames(folder)]
        _move_all([*leaving, *((aside / name, folder / name) for name in names)])


def _require_free(folder: Path, names: list[str]) -> None:
    for name in names:
        if os.path.lexists(folder / name) and not is_own_png(folder / name):
            raise LinkworkError(f"{name} is not from Linkwork: move it, or choose another folder.")


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move, or none."""
    with ExitStack() as undo:
        for source, target in moves:
            undo.callback(_move_back, source, target)
            source.rename(target)
        undo.pop_all()


def _move_back(source: Path, target: Path) -> None:
    if not source.exists():
        target.rename(source)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
