"""Solids as 3MF, which keeps their names and units, or as binary STL, which has neither."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring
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
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def save_3mf(solids: Sequence[Solid], path: AnyPath) -> None:
    """Write a file with an object for each solid, all or nothing."""
    model = Element("model", xmlns=CORE, unit="millimeter")
    resources, build = SubElement(model, "resources"), SubElement(model, "build")
    for number, solid in enumerate(solids, start=1):
        body = SubElement(
            resources, "object", id=str(number), name=printable(solid.name), type="model"
        )
        mesh = SubElement(body, "mesh")
        vertices, triangles = SubElement(mesh, "vertices"), SubElement(mesh, "triangles")
        corners, faces = solid.mesh()
        for x, y, z in corners.tolist():
            SubElement(vertices, "vertex", x=f"{x:.6f}", y=f"{y:.6f}", z=f"{z:.6f}")
        for a, b, c in faces.tolist():
            SubElement(triangles, "triangle", v1=str(a), v2=str(b), v3=str(c))
        SubElement(build, "item", objectid=str(number))
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", TYPES)
        package.writestr("_rels/.rels", RELATIONS)
        package.writestr(MODEL, tostring(model, "utf-8", xml_declaration=True))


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
