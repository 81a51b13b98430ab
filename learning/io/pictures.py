"""Whether a picture's file is whole. Blender reports no failure to write the last block of one."""

from __future__ import annotations

import os
import struct
from collections.abc import Callable
from typing import BinaryIO

_TIFF_ORDERS = {b"II": "<", b"MM": ">"}
_TIFF_BYTES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}  # of a value, by its type; the others take one
_TIFF_BLOCKS = {273: 279, 324: 325}  # the tags of where strips and tiles begin, and of their lengths
_TIFF_SHORT = 3


def is_cut_short(file: BinaryIO, suffix: str) -> bool:
    """False for what does not begin as a picture with that suffix does."""
    if suffix.lower() not in _FORMATS:
        return False
    starts, is_whole = _FORMATS[suffix.lower()]
    head = _read(file, 0, len(starts[0]))
    try:
        return any(start.startswith(head) for start in starts) and not is_whole(file, file.seek(0, os.SEEK_END))
    except struct.error:  # it ends in a header
        return True


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(max(start, 0))
    return file.read(count)


def _ending(end: bytes) -> Callable[[BinaryIO, int], bool]:
    return lambda file, size: _read(file, size - len(end), len(end)) == end


def _is_whole_webp(file: BinaryIO, size: int) -> bool:
    """It declares the length of all after its first eight bytes."""
    return bool(0 < struct.unpack("<I", _read(file, 4, 4))[0] <= size - 8)


def _is_whole_tiff(file: BinaryIO, size: int) -> bool:
    """It has no end mark, so its directory and all that this points to must lie in it."""
    order = _TIFF_ORDERS.get(_read(file, 0, 2), "<")

    def unpacked(start: int, form: str) -> tuple[int, ...]:
        return struct.unpack(order + form, _read(file, start, struct.calcsize(order + form)))

    if not (directory := unpacked(4, "I")[0]):  # a writer fills this in last
        return False
    end = directory + 2 + 12 * unpacked(directory, "H")[0]
    ends, numbers = [end + 4], {}
    for entry in range(directory + 2, end, 12):
        tag, kind, count, pointer = unpacked(entry, "HHII")
        length = count * _TIFF_BYTES.get(kind, 1)
        start = pointer if length > 4 else entry + 8
        ends.append(start + length)
        if tag in _TIFF_BLOCKS or tag in _TIFF_BLOCKS.values():
            numbers[tag] = unpacked(start, f"{count}{'H' if kind == _TIFF_SHORT else 'I'}")
    for starts, lengths in _TIFF_BLOCKS.items():
        ends += map(sum, zip(numbers.get(starts, ()), numbers.get(lengths, ()), strict=False))
    return bool(numbers) and max(ends) <= size


_FORMATS: dict[str, tuple[tuple[bytes, ...], Callable[[BinaryIO, int], bool]]] = {
    ".png": ((b"\x89PNG",), _ending(b"IEND\xaeB`\x82")),
    ".webp": ((b"RIFF",), _is_whole_webp),
    **dict.fromkeys((".jpg", ".jpeg"), ((b"\xff\xd8",), _ending(b"\xff\xd9"))),
    **dict.fromkeys((".tif", ".tiff"), ((b"II*\0", b"MM\0*"), _is_whole_tiff)),
}
