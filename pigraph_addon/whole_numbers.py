"""Seeds, counts and frames as a script may give them: Python's or numpy's integers, and no truth values."""

from __future__ import annotations

from numbers import Integral

from ..learning.errors import PiGraphError


def is_whole(number: object, least: int = 0) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool) and int(number) >= least


def check_whole(what: str, number: object) -> None:
    if not is_whole(number):
        raise PiGraphError(f"The {what} {number!r} is not a whole number from zero up.")
