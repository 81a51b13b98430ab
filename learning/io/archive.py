"""The model file: a zip of one JSON document and `.npy` arrays. Nothing in it is ever run."""

from __future__ import annotations

import json
import math
import tokenize
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import PiGraphError
from .drafts import draft_of
from .text import MAX_NESTING, MOST_UNPACKED

FORMAT = "pigraph"
FORMAT_VERSION = 1

_INDEX = "model.json"
_ARRAY = "arrays/{}.npy"
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_BAD_CONTENT = (ValueError, KeyError, TypeError, OverflowError, SyntaxError, tokenize.TokenError)


def write_archive(path: Path | str, document: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """Writes the file whole or not at all. Equal content gives equal bytes."""
    index = {"format": FORMAT, "version": FORMAT_VERSION, "arrays": sorted(arrays), "document": document}
    text = json.dumps(index, sort_keys=True)
    with draft_of(path) as draft, zipfile.ZipFile(draft, "x") as archive:
        archive.writestr(_member(_INDEX), text)
        for name in sorted(arrays):
            with archive.open(_member(_ARRAY.format(name)), "w") as stream:
                np.save(stream, np.asarray(arrays[name], order="C"), allow_pickle=False)


def read_archive(path: Path | str) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The document and the arrays that `write_archive` was given."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MOST_UNPACKED:
                raise PiGraphError(f"{path}: unpacks to more than the limit of {MOST_UNPACKED / 1e9:g} GB.")
            # Other methods are unpacked with no bound on memory.
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise ValueError("it is not packed with deflate")
            index = _index(path, archive)
            return index["document"], {name: _array(archive, name) for name in index["arrays"]}
    except OSError as error:
        raise PiGraphError(f"{path}: cannot be read: {error.strerror or error}.") from error
    except (*_BAD_ZIP, *_BAD_CONTENT) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise PiGraphError(f"{path}: is damaged, or is not a PiGraph model: {cause}.") from error


def _member(name: str) -> zipfile.ZipInfo:
    """An entry that records neither the time nor the system."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.create_system, member.external_attr = zipfile.ZIP_DEFLATED, 3, 0o644 << 16
    return member


def _index(path: Path | str, archive: zipfile.ZipFile) -> dict[str, Any]:
    with archive.open(_INDEX) as stream:
        # With a size given, no more is unpacked than the entry declares.
        index = json.loads(stream.read(archive.getinfo(_INDEX).file_size))
    if not isinstance(index, dict) or index.get("format") != FORMAT or not isinstance(index.get("version"), int):
        raise ValueError(f"{_INDEX} names no format version")
    if index["version"] > FORMAT_VERSION:
        raise PiGraphError(
            f"{path}: was written by a newer PiGraph (format version {index['version']}; "
            f"this one reads up to {FORMAT_VERSION}). Update the add-on."
        )
    if not isinstance(index.get("document"), dict) or len(set(index["arrays"])) != len(index["arrays"]):
        raise ValueError(f"{_INDEX} holds no document, or lists an array twice")
    if _depth(index["document"]) > MAX_NESTING:
        raise ValueError(f"{_INDEX} is nested more than {MAX_NESTING} deep")
    return index


def _depth(document: dict[str, Any]) -> int:
    level: list[Any] = [document]
    depth = 0
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """The header is checked against the entry's size first, since numpy allocates whatever a header claims."""
    npy: Any = np.lib.format  # numpy 1 has no types for it
    member = archive.getinfo(_ARRAY.format(name))
    with archive.open(member) as stream:
        read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        shape, fortran_order, dtype = read_header(stream)
        if dtype.hasobject:
            raise ValueError(f"{member.filename} holds Python objects, which are never loaded")
        claimed, held = math.prod(shape) * dtype.itemsize, member.file_size - stream.tell()
        if claimed != held:
            raise ValueError(f"{member.filename} claims {claimed:,} bytes but holds {held:,}")
        return np.frombuffer(stream.read(held), dtype).reshape(shape, order="F" if fortran_order else "C").copy()
