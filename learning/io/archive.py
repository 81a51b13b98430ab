"""The model file: a zip of one JSON document and `.npy` arrays. Nothing in it is ever run."""

from __future__ import annotations

import json
import math
import uuid
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..errors import PiGraphError

FORMAT = "pigraph"
FORMAT_VERSION = 1
MOST_BYTES = 2 * 1024**3  # unpacked, all members together

_DOCUMENT = "model.json"
_ARRAYS = "arrays/"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, SyntaxError, TypeError, OverflowError)


def write_archive(path: Path | str, document: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """Writes the file whole or not at all. Equal content gives equal bytes."""
    path = Path(path)
    text = json.dumps({"format": FORMAT, "version": FORMAT_VERSION, "document": document}, sort_keys=True)
    temporary = path.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with zipfile.ZipFile(temporary, "x") as archive:
                archive.writestr(_member(_DOCUMENT), text)
                for name in sorted(arrays):
                    with archive.open(_member(f"{_ARRAYS}{name}.npy"), "w") as stream:
                        np.save(stream, np.asarray(arrays[name], order="C"), allow_pickle=False)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise PiGraphError(f"{path}: cannot be written: {error.strerror or error}.") from error


def read_archive(path: Path | str) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The document and the arrays that `write_archive` was given."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MOST_BYTES:
                raise PiGraphError(f"{path}: unpacks to more than the limit of {MOST_BYTES // 1024**3} GB.")
            document = _document(path, archive)
            arrays = {}
            for member in members:
                if member.filename.startswith(_ARRAYS) and member.filename.endswith(".npy"):
                    with archive.open(member) as stream:
                        arrays[member.filename[len(_ARRAYS) : -len(".npy")]] = _array(stream, member)
            return document, arrays
    except OSError as error:
        raise PiGraphError(f"{path}: cannot be read: {error.strerror or error}.") from error
    except _DAMAGE as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise PiGraphError(f"{path}: is damaged, or is not a PiGraph model: {cause}.") from error


def _member(name: str) -> zipfile.ZipInfo:
    """An entry that records neither the time nor the system."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.create_system, member.external_attr = zipfile.ZIP_DEFLATED, 3, 0o644 << 16
    return member


def _document(path: Path | str, archive: zipfile.ZipFile) -> dict[str, Any]:
    if _DOCUMENT not in archive.namelist():
        raise ValueError(f"it holds no {_DOCUMENT}")
    with archive.open(_DOCUMENT) as stream:
        # With a size given, no more is unpacked than the entry declares.
        outer = json.loads(stream.read(archive.getinfo(_DOCUMENT).file_size))
    if not isinstance(outer, dict) or outer.get("format") != FORMAT or not isinstance(outer.get("version"), int):
        raise ValueError(f"{_DOCUMENT} names no format version")
    if outer["version"] > FORMAT_VERSION:
        raise PiGraphError(
            f"{path}: was written by a newer PiGraph (format version {outer['version']}; "
            f"this one reads up to {FORMAT_VERSION}). Update the add-on."
        )
    if not isinstance(document := outer.get("document"), dict):
        raise ValueError(f"{_DOCUMENT} holds no document")
    return document


def _array(stream: IO[bytes], member: zipfile.ZipInfo) -> NDArray[Any]:
    """The header is checked against the entry's size first, since numpy allocates whatever a header claims."""
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, fortran_order, dtype = read_header(stream)
    if dtype.hasobject:
        raise ValueError(f"{member.filename} holds Python objects, which are never loaded")
    claimed, held = math.prod(shape) * dtype.itemsize, member.file_size - stream.tell()
    if claimed != held:
        raise ValueError(f"{member.filename} claims {claimed:,} bytes but holds {held:,}")
    return np.frombuffer(stream.read(held), dtype).reshape(shape, order="F" if fortran_order else "C").copy()
