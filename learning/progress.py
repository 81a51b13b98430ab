"""Long work as a generator, so that the caller can show progress and stop between steps without threads."""

from __future__ import annotations

from collections.abc import Generator
from typing import NamedTuple, TypeAlias, TypeVar

from .blas import one_thread

T = TypeVar("T")


class Progress(NamedTuple):
    share: float  # of the work that is done, 0 to 1
    doing: str


Steps: TypeAlias = Generator[Progress, None, T]


def finish(steps: Steps[T]) -> T:
    """Run all the steps and return their result."""
    with one_thread():
        while True:
            try:
                next(steps)
            except StopIteration as end:
                result: T = end.value
                return result


def within(steps: Steps[T], low: float, high: float) -> Steps[T]:
    """The steps as one part of a longer work, which they take from the share `low` to `high`."""
    while True:
        try:
            share, doing = next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
        yield Progress(low + share * (high - low), doing)
