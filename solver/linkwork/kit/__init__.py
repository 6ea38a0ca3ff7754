"""A linkage as flat parts on pins, in layers that let it turn. Lengths are in millimetres."""
