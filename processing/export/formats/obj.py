"""Wavefront OBJ, with x east, y north and z up, and the two sidecars by which ATAK and GIS programs place it."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from pyproj import CRS

from processing.export.gltf import Look, Part
from processing.export.subject import Subject
from processing.files import plain_name


def write(subject: Subject, folder: Path, stem: str) -> None:
    """z starts on the ground amid the model, since ATAK stands that on its own terrain."""
    objects: dict[str, list[Part]] = defaultdict(list)
    for each in subject.model:
        objects[each.name if each.group == "buildings" else each.group] += each.baked()
    every = np.vstack([part.vertices for parts in objects.values() for part in parts])
    middle = ((every.min(axis=0) + every.max(axis=0)) / 2)[:2]
    near = np.argsort(np.linalg.norm(every[:, :2] - middle, axis=1))[:200]
    origin, safe = np.append(middle, every[near, 2].min()).round(), plain_name(stem)
    materials: dict[Look, int] = {}
    with (folder / f"{stem}.obj").open("w", encoding="ascii") as stream:
        stream.write(f"mtllib {safe}.mtl\n")
        first = 1
        for name, parts in objects.items():
            stream.write(f"o {name}\n")
            for part in parts:
                uvs = np.zeros((len(part.vertices), 2)) if part.uvs is None else part.uvs * (1, -1) + (0, 1)
                stream.write(f"usemtl {part.look.surface}_{materials.setdefault(part.look, len(materials))}\n")
                for pattern, rows in (
                    ("v %.3f %.3f %.3f\n", part.vertices - origin),
                    ("vt %.5f %.5f\n", uvs),
                    ("f %d/%d %d/%d %d/%d\n", part.faces.repeat(2, axis=1) + first),
                ):
                    stream.write(pattern * len(rows) % tuple(rows.ravel().tolist()))
                first += len(part.vertices)
    (folder / f"{safe}.mtl").write_text(_materials(materials, folder, safe), encoding="ascii")
    (folder / f"{stem}_offset.xyz").write_text(" ".join(f"{each:.3f}" for each in subject.on_grid(origin)))
    (folder / f"{stem}_wkt.prj").write_text(CRS(subject.frame.epsg).to_wkt("WKT1_GDAL"))


def picture_file(picture: bytes, known: dict[bytes, str], folder: Path, prefix: str) -> str:
    """Its name in the folder, where it is written once."""
    if picture not in known:
        known[picture] = f"{prefix}{len(known)}.{'png' if picture[1:4] == b'PNG' else 'jpg'}"
        (folder / known[picture]).write_bytes(picture)
    return known[picture]


def _materials(materials: dict[Look, int], folder: Path, stem: str) -> str:
    lines, pictures = [], dict[bytes, str]()
    for look, number in materials.items():
        lines += [f"newmtl {look.surface}_{number}", "Kd " + " ".join(f"{each / 255:.3f}" for each in look.colour)]
        lines += ["Ks 0 0 0", "illum 1"]
        if look.picture:
            name = picture_file(look.picture, pictures, folder, f"{stem}_")
            lines += [f"map_Kd {name}", *([f"map_d {name}"] if look.cut_out else [])]
    return "\n".join(lines) + "\n"
