"""Numpy's linear algebra, held to one thread while PiGraph works.

OpenBLAS shares even a 4 x 4 inverse among all cores, and waits for the slowest. A pose is thousands of such calls, so
one busy core can double its time. One thread also makes sums in one order, however many cores there are.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

_limit = ExitStack()
_holders = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The caller's setting comes back when the last block ends. Those of generators need not end in order."""
    global _holders
    if not _holders:
        _limit.enter_context(_libraries().limit(limits=1))
    _holders += 1
    try:
        yield
    finally:
        _holders -= 1
        if not _holders:
            _limit.close()


@cache
def _libraries() -> ThreadpoolController:
    """Only libraries that are loaded are found. They are loaded late, so that Blender starts quickly."""
    from threadpoolctl import ThreadpoolController

    importlib.import_module("numpy")
    return ThreadpoolController().select(user_api="blas")
