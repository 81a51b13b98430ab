"""Sweet Home 3D furniture libraries: a zip of OBJ models and a catalog of their names, sizes and authors."""

from __future__ import annotations

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...errors import PiGraphError
from ...geometry.mesh import Mesh
from ...geometry.room import Part
from ...io.text import MOST_UNPACKED, decoded
from .entry import Entry
from .names import catalog_category
from .standing import Y_UP_TO_Z_UP
from .wavefront import read_wavefront

CATALOG = "PluginFurnitureCatalog.properties"
_PROPERTY = re.compile(r"(?m)^[ \t]*([^#!\s=:][^\s=:]*)[ \t]*[=:]?[ \t]*(.*)$")


def list_sweet_home(path: Path, source: str) -> Iterator[Entry | PiGraphError]:
    with _opened(path) as archive:
        if CATALOG not in archive.namelist():
            raise PiGraphError(f"{path}: has no {CATALOG}, so it is no Sweet Home 3D furniture library.")
        said = _properties(decoded(_unpacked(archive, CATALOG)))
    for number in sorted({key[5:] for key in said if key.startswith("name#")}, key=lambda n: (len(n), n)):
        own = {key: said.get(f"{key}#{number}", "") for key in ("name", "model", "tags", "creator", "license")}
        member = own["model"].replace("\\", "/").lstrip("/")
        try:
            size = tuple(float(said[f"{side}#{number}"]) / 100 for side in ("width", "depth", "height"))
            rotation = tuple(map(float, said.get(f"modelRotation#{number}", "1 0 0 0 1 0 0 0 1").split()))
        except (KeyError, ValueError):
            size, rotation = (), ()
        if len(rotation) != 9 or not np.isfinite([*size, *rotation]).all() or min(size) <= 0:
            yield PiGraphError(f"{path}: {own['name']!r} has no sound size or rotation in the catalog.")
            continue
        category = catalog_category([own["name"], *reversed(own["tags"].split(","))])
        author, licence = own["creator"] or said.get("provider", ""), own["license"] or said.get("license", "")
        yield Entry(path, category, own["name"], f"{source}/{member}", member, author, licence, size, rotation)


def read_sweet_home(entry: Entry) -> Part:
    """The model at the catalog's size, with Z up. Nothing is unpacked to disk, so no name can lead anywhere."""
    where = entry.where
    if where.suffix.lower() != ".obj":
        raise PiGraphError(f"{where}: is not an OBJ model, and only those are read from a .sh3f file.")
    with _opened(entry.path) as archive:
        members = {name.casefold(): name for name in archive.namelist()}

        def fetch(name: str) -> bytes:
            wanted = posixpath.normpath(posixpath.join(posixpath.dirname(entry.member), name.replace("\\", "/")))
            with suppress(KeyError):
                return _unpacked(archive, members[wanted.casefold()])
            return b""

        if not (content := fetch(posixpath.basename(entry.member))):
            raise PiGraphError(f"{where}: is in the catalog, but not in the archive.")
        part = read_wavefront(where, decoded(content), fetch, srgb=True)
    vertices = part.mesh.vertices @ (Y_UP_TO_Z_UP @ np.reshape(entry.rotation, (3, 3))).T
    extent = np.ptp(vertices[part.mesh.faces.ravel()], axis=0)
    return replace(part, mesh=Mesh(vertices * entry.size / np.where(extent > 1e-9, extent, 1), part.mesh.faces))


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > MOST_UNPACKED:
                raise PiGraphError(f"{path}: unpacks to {size:,} bytes; the limit is {MOST_UNPACKED:,}.")
            # Other methods are unpacked with no bound on memory.
            if {member.compress_type for member in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise PiGraphError(f"{path}: is not packed with deflate, as a Sweet Home 3D library is.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError) as error:
        raise PiGraphError(f"{path}: is damaged, or is no Sweet Home 3D furniture library ({error}).") from error


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    """With a size given, no more is unpacked than the entry declares."""
    with archive.open(name) as stream:
        return stream.read(archive.getinfo(name).file_size)


def _properties(text: str) -> dict[str, str]:
    """Java's format: lines may be continued, and characters escaped."""

    def unescaped(found: re.Match[str]) -> str:
        return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else " " if found[1] in "nrt" else found[1]

    pairs = _PROPERTY.findall(re.sub(r"(?<!\\)\\\n[ \t]*", "", text))
    values = {key.replace("\\", ""): re.sub(r"\\(u[0-9a-fA-F]{4}|.)", unescaped, value) for key, value in pairs}
    # Java writes a rare character as two halves.
    whole = {key: value.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for key, value in values.items()}
    return {key: " ".join(value.split()) for key, value in whole.items()}
