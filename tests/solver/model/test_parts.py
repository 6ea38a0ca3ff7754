"""Each kind of part is one module, and the linkage holds every one."""

import pkgutil
from importlib import import_module

import pytest
from msgspec import inspect

from linkwork import Linkage
from linkwork.model import parts
from linkwork.model.parts.component import Component

for module in pkgutil.iter_modules(parts.__path__):
    import_module(f"{parts.__name__}.{module.name}")
RECORDS = [each for kind in Component.__subclasses__() for each in kind.__subclasses__() or [kind]]


def leaves(info):
    """The types that a field holds, through any unions and collections."""
    inner = (getattr(info, key, ()) for key in ("types", "item_types"))
    inner = [each for group in inner for each in group]
    inner += [getattr(info, key) for key in ("item_type", "value_type") if hasattr(info, key)]
    return [leaf for each in inner for leaf in leaves(each)] or [info]


def test_every_record_has_a_key_of_the_linkage_and_every_collection_holds_records():
    collections = (inspect.DictType, inspect.VarTupleType)
    fields = [f for f in inspect.type_info(Linkage).fields if isinstance(f.type, collections)]
    fields = [field for field in fields if field.name not in ("parameters", "measures")]
    assert {leaf.cls for field in fields for leaf in leaves(field.type)} == set(RECORDS)
    assert all(record.__module__.startswith(parts.__name__) for record in RECORDS)


@pytest.mark.parametrize("record", RECORDS)
def test_a_record_declares_each_key_that_holds_a_name(record):
    holding = {
        field.name
        for field in inspect.type_info(record).fields
        if field.name != "name"
        and any(getattr(leaf, "max_length", None) == 200 for leaf in leaves(field.type))
    }
    assert holding == {key for key, _ in record.naming}
