"""The .linkwork format: JSON, one part to a line."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

import msgspec

from linkwork import limits
from linkwork.errors import LinkworkError
from linkwork.model.base import Record
from linkwork.model.document import Document

FORMAT = 2  # the newest. A document is saved in the oldest that holds it.
DEPTH = 8  # the format's deepest value is 5 levels down
REPEATED = object()  # stands for the value of a key that is given twice
HINTS = {"units": " (use mm, cm, m or in)", "kind": " (use linkage or vibration)"}

Kind = TypeVar("Kind", bound=Document)


def loads(content: bytes) -> Document:
    """The document that a file's bytes describe."""
    if not content.strip():
        raise LinkworkError("the file is empty.")
    try:
        tree = json.loads(content, object_pairs_hook=_marking_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        cause = f"this is not JSON ({error.msg}), which has no comments and no spare commas"
        cause = "the file ends too soon" if cut else cause
        raise LinkworkError(f"{place}: {cause}.") from error
    except UnicodeDecodeError as error:
        raise LinkworkError(f"byte {error.start} is not text: save the file as UTF-8.") from error
    except RecursionError as error:
        raise LinkworkError("the file is nested too deeply to be a Linkwork document.") from error
    except ValueError as error:
        raise LinkworkError("a number has too many digits.") from error
    if not isinstance(tree, dict) or "format" not in tree:
        raise LinkworkError('this is not a Linkwork document: it needs "format": 1 or 2.')
    version = tree.pop("format")
    _check_values(version, ("format",))
    if type(version) not in (int, float) or version < 1 or version % 1:
        raise LinkworkError("at format: expected the number 1 or 2, without quotes.")
    if version > FORMAT:
        raise LinkworkError(
            f"format {version} is newer than this program, which reads {FORMAT}: update Linkwork."
        )
    document = _document(tree)
    if version == 1 and (key := next(_format_2_keys(document), None)):
        raise LinkworkError(f'at {_place(key)}: format 1 has no such key: write "format": 2.')
    return document


def dumps(document: Document) -> bytes:
    """A document's file. One that could not be read back is refused."""
    document = validated(document)
    tree = {"format": 2 if any(_format_2_keys(document)) else 1, **_plain(document)}
    entries = ",\n".join(f" {_json(key)}: {_by_line(value)}" for key, value in tree.items())
    content = f"{{\n{entries}\n}}\n".encode()
    limits.require_at_most(len(content), limits.FILE_BYTES, "bytes")
    return content


def validated(document: Kind) -> Kind:
    """A document that was built in code, after the checks that one in a file must pass."""
    checked = _document(msgspec.to_builtins(document))
    assert isinstance(checked, type(document))
    return checked


def _format_2_keys(value: object, path: tuple[object, ...] = ()) -> Iterator[tuple[object, ...]]:
    """The paths to the keys in use that format 1 lacks."""
    if isinstance(value, Record):
        for key, usual in _defaults(type(value)).items():
            if key in value.format_2_keys and getattr(value, key) != usual:
                yield *path, key
            yield from _format_2_keys(getattr(value, key), (*path, key))
    elif isinstance(value, dict | tuple):
        for place, part in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(part, Record):
                break
            yield from _format_2_keys(part, (*path, place))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _by_line(value: Any) -> str:
    if isinstance(value, dict) and all(isinstance(part, dict) for part in value.values()):
        lines = [f"{_json(name)}: {_json(part)}" for name, part in value.items()]
        return "{\n  " + ",\n  ".join(lines) + "\n }"
    if isinstance(value, list | tuple) and all(isinstance(part, dict) for part in value):
        return "[\n  " + ",\n  ".join(map(_json, value)) + "\n ]"
    return _json(value)


def _plain(value: object) -> Any:
    """A value as JSON holds it, without the keys that have their default.

    msgspec drops only a default that is the very same object, so equal documents would differ.
    """
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        given = ((key, getattr(value, key), usual) for key, usual in _defaults(type(value)).items())
        return tag | {key: _plain(held) for key, held, usual in given if held != usual}
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return value + 0.0 if isinstance(value, float) else msgspec.to_builtins(value)  # never -0.0


@cache
def _defaults(kind: type[msgspec.Struct]) -> dict[str, object]:
    return {
        field.name: field.default_factory() if callable(field.default_factory) else field.default
        for field in msgspec.structs.fields(kind)
    }


def _marking_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        entries[key] = REPEATED if key in entries else value
    return entries


def _document(tree: dict[str, Any]) -> Document:
    parts = sum(len(held) for held in tree.values() if isinstance(held, dict | list | tuple))
    limits.require_at_most(parts, limits.PARTS, "parts")
    _check_values(tree, ())
    try:
        document: Document = msgspec.convert(tree, Document)
    except msgspec.ValidationError as error:
        raise LinkworkError(_explained(error, tree)) from error
    for fault in document.faults():
        raise LinkworkError(str(fault))
    return document


def _check_values(value: object, path: tuple[object, ...]) -> None:
    if value is REPEATED:
        raise LinkworkError(f"at {_place(path)}: this is given twice: rename or remove one.")
    if isinstance(value, int | float):
        if not abs(value) <= limits.MAGNITUDE:
            cause = f"expected a finite number of at most {limits.MAGNITUDE:g}"
            raise LinkworkError(f"at {_place(path)}: {cause}.")
    elif isinstance(value, str):
        if re.search("[\ud800-\udfff]", value):
            raise LinkworkError(f"at {_place(path)}: {value!a} holds half a character: retype it.")
    elif len(path) > DEPTH:
        raise LinkworkError(f"at {_place(path[:2])}: this is nested too deeply.")
    elif isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check_values(key, path)
            _check_values(inner, (*path, key))


def _place(path: tuple[object, ...]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".") or "the top level"


def _explained(error: msgspec.ValidationError, tree: dict[str, Any]) -> str:
    """msgspec's message, with the part's name, which msgspec leaves out."""
    cause, _, place = str(error).partition(" - at ")
    place = place.replace("`", "").replace("$.", "")
    if "[...]" in place:
        kind = place.partition("[...]")[0].split()[-1]
        stem: dict[str, Any] = {key: tree[key] for key in ("kind", "units") if key in tree}
        for name, part in tree[kind].items():
            try:
                msgspec.convert({**stem, kind: {name: part}}, Document)
            except msgspec.ValidationError:
                place = place.replace("[...]", f".{name}", 1)
                break
    cause = cause.replace("Object contains unknown field", "unknown key")
    cause = cause.replace("Object missing required field", "missing key")
    cause = cause.replace("Invalid enum value", "unknown value").replace("`float`", "a number")
    hint = HINTS.get(place, "")
    return f"at {place or 'the top level'}: {cause[0].lower()}{cause[1:]}{hint}."
