"""One module for each kind of part: its tool, rows, menu, area on the screen and painters.

Each ends by registering a `PartKind`. Every module here is found and loaded, so a new kind needs
no edit elsewhere in the app. `base/` holds what they share.
"""

from importlib import import_module
from pkgutil import iter_modules

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")
