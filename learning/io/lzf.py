"""Unpacks LZF, Marc Lehmann's compression, which PCD files use."""

from __future__ import annotations


def unpack(packed: bytes, size: int) -> bytearray:
    """The `size` bytes that were packed. Raises ValueError if the data is damaged or comes to another size."""
    out, at, end = bytearray(), 0, len(packed)
    try:
        while at < end:
            code = packed[at]
            if code < 32:  # that many bytes and one more follow as they are
                start, at = at + 1, at + code + 2
                out += packed[start:at]
                continue
            length = (code >> 5) + 2
            if length == 9:
                at += 1
                length += packed[at]
            back = ((code & 31) << 8) + packed[at + 1] + 1
            at, filled = at + 2, len(out)
            if back > filled or filled > size:
                raise ValueError("a copy lies outside the data")
            start = filled - back
            # A copy that overlaps its own output repeats it.
            out += out[start : start + length] if length <= back else (out[start:] * (length // back + 1))[:length]
    except IndexError:
        raise ValueError("it ends inside a copy") from None
    if len(out) != size:
        raise ValueError(f"it unpacks to {len(out):,} bytes, not {size:,}")
    return out
