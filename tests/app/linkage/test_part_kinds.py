"""Every kind of part that the model has is painted, picked and edited by a module of its own."""

from pkgutil import iter_modules

import pytest
from msgspec.inspect import DictType, StructType, UnionType, VarTupleType, type_info
from msgspec.structs import replace

from linkwork import Linkage, Sketch, Spin, load
from linkwork.model.parts.component import Component
from linkwork_app.linkage import parts
from linkwork_app.linkage.parts.base.kind import KINDS
from linkwork_app.linkage.picking import outlines, parts_under
from linkwork_app.linkage.view.symbols import SYMBOLS
from linkwork_resources import example
from tests.app.linkage.view.samples import every_kind_of_part, fitted, painted, scene_of


def records_in(kind):
    match kind:
        case DictType(value_type=held) | VarTupleType(item_type=held):
            yield from records_in(held)
        case UnionType(types=choices):
            for choice in choices:
                yield from records_in(choice)
        case StructType(cls=record) if issubclass(record, Component):
            yield record


COLLECTIONS = [
    f.type for f in type_info(Linkage).fields if isinstance(f.type, DictType | VarTupleType)
]
RECORDS = [record for collection in COLLECTIONS for record in records_in(collection)]
SEEN = [record for record in RECORDS if record is not Spin]


def test_every_record_of_the_model_has_one_module():
    assert set(KINDS) == set(RECORDS)
    modules = [f"{parts.__name__}.{m.name}" for m in iter_modules(parts.__path__) if not m.ispkg]
    assert sorted(kind.rows.__module__ for kind in KINDS.values()) == sorted(modules)


@pytest.mark.parametrize("record", SEEN, ids=lambda record: record.__name__)
def test_a_part_is_painted_and_is_picked_where_it_is_highlighted(qapp, monkeypatch, record):
    scene = scene_of(replace(every_kind_of_part(), background=None))
    document, viewport = scene.document, fitted(scene)
    part = next(part for part, item in document.parts() if type(item) is record)
    whole = painted(scene)
    with monkeypatch.context() as patch:
        patch.delitem(SYMBOLS, record)
        rows, columns = (whole != painted(scene)).any(axis=2).nonzero()
    (area,) = outlines(document, [part], viewport)
    box = area.boundingRect()
    inked = [complex(x, y) for x, y in zip(columns, rows, strict=True) if box.contains(x, y)]
    places = map(viewport.to_world, inked[:: 1 + len(inked) // 40])
    assert any(part in parts_under(document, viewport, place) for place in places)


def test_the_view_has_room_for_the_one_far_corner_of_a_long_sketch(qapp):
    corners = [(1000.0 if k == 77 else k / 10, 0.0) for k in range(500)]
    document = replace(load(example("four-bar")), sketches=(Sketch(tuple(corners), link="crank"),))
    assert scene_of(document).bounds.size == pytest.approx(2000 + 2000j, rel=0.01)
