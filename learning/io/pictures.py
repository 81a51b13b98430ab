"""Whether a PNG is whole. Blender reports no failure to write the last block of one."""

from __future__ import annotations

import os
from typing import BinaryIO

_START, _END = b"\x89PNG", b"IEND\xaeB`\x82"


def is_cut_short(file: BinaryIO, suffix: str) -> bool:
    """False for what is not named, or does not begin, as a PNG."""
    file.seek(0)
    if suffix.lower() != ".png" or not _START.startswith(file.read(len(_START))):
        return False
    file.seek(max(file.seek(0, os.SEEK_END) - len(_END), 0))
    return file.read() != _END
