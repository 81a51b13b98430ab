"""Small synthetic libraries, made of the project's own generated furniture."""

import io
import zipfile

import numpy as np
import trimesh
from PIL import Image

from pigraph.learning.catalog.generate import generate

TO_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def model(category, style=None):
    return generate(category, np.random.default_rng(5), style).mesh


def write_model(path, category, style=None, scale=1, turn=None, shift=0):
    """Gives the mesh as it was before it was scaled and turned."""
    mesh = model(category, style)
    path.parent.mkdir(parents=True, exist_ok=True)
    vertices = mesh.vertices * scale @ (np.eye(3) if turn is None else turn).T + shift
    trimesh.Trimesh(vertices, mesh.faces, process=False).export(path)
    return mesh


def obj_text(vertices, faces, head=""):
    lines = [f"v {x} {y} {z}" for x, y, z in vertices] + [f"f {a} {b} {c}" for a, b, c in faces + 1]
    return head + "\n".join(lines)


def png(colour):
    stream = io.BytesIO()
    Image.new("RGB", (4, 4), colour).save(stream, "png")
    return stream.getvalue()


def write_sh3f(path, catalog, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {"PluginFurnitureCatalog.properties": catalog.encode("latin-1"), **files}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # with no date


def size_of(part):
    return np.ptp(part.mesh.bounds, axis=0)
