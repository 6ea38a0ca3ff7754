"""Solids as 3MF, which keeps their names and units, or as binary STL, which has neither."""

from collections.abc import Sequence
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from linkwork.formats.disk import AnyPath, replacing
from linkwork.formats.making.drawing import printable
from linkwork.formats.making.solids import Solid

MODEL = "3D/3dmodel.model"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPES = (
    f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" ContentType="application/'
    'vnd.openxmlformats-package.relationships+xml"/><Default Extension="model" ContentType='
    '"application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>'
)
RELATIONS = (
    f'<Relationships xmlns="{PACKAGE}/relationships"><Relationship Id="model" Target="/{MODEL}"'
    ' Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
)
CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n'
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def save_3mf(solids: Sequence[Solid], path: AnyPath) -> None:
    """Write a file with an object for each solid, all or nothing."""
    items = "".join(f'<item objectid="{number + 1}"/>' for number in range(len(solids)))
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=3) as package:
        package.writestr("[Content_Types].xml", TYPES)
        package.writestr("_rels/.rels", RELATIONS)
        with package.open(MODEL, "w") as model:  # a solid at a time, since the text is large
            model.write(f'{PROLOGUE}<model xmlns="{CORE}" unit="millimeter"><resources>'.encode())
            model.writelines(_object(n, solid).encode() for n, solid in enumerate(solids, start=1))
            model.write(f"</resources><build>{items}</build></model>".encode())


def save_stl(solids: Sequence[Solid], path: AnyPath) -> None:
    """Write a file, all or nothing."""
    corners = np.concatenate([places[faces] for places, faces in map(Solid.mesh, solids)])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), FACET)
    facets["corners"] = corners
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    header = b"Linkwork, in millimetres".ljust(80) + len(facets).to_bytes(4, "little")
    with replacing(path) as draft:
        draft.write_bytes(header + facets.tobytes())


def _object(number: int, solid: Solid) -> str:
    corners, faces = (each.tolist() for each in solid.mesh())
    vertices = "".join(f'<vertex x="{x:.6f}" y="{y:.6f}" z="{z:.6f}"/>' for x, y, z in corners)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in faces)
    return (
        f'<object id="{number}" name={quoteattr(printable(solid.name))} type="model"><mesh>'
        f"<vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>"
    )
