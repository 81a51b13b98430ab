"""What a tabletop animation is to be."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..action_plots.actions import kind_of
from ..action_plots.casting import items_for
from ..action_plots.plot import Plot
from ..beat import Beat
from .grasps import Grasp

USUAL_STEPS = 20


@dataclass(frozen=True, eq=False)
class Order:
    beat: Beat  # who, the seed, and which table; its actions are not read
    plot: Plot | None = None
    steps: int | None = None  # in all; by default those of the plot
    objects: Mapping[str, int] = field(default_factory=dict)  # how many of each noun there are at least
    at: str | None = None  # the noun of the table
    standing: bool | None = None
    hand: str | None = None  # the only one that works, where one is enough
    robot: bool = False
    fps: float = 24.0
    grasps: Sequence[Grasp] = ()  # the user's own

    @property
    def given(self) -> Plot:
        """The plot, with the things that bare steps need."""
        plot = self.plot or Plot((), ())
        return plot if plot.items else replace(plot, items=items_for(plot.steps))

    @property
    def count(self) -> int:
        return self.steps if self.steps is not None else len(self.plot.steps) if self.plot else USUAL_STEPS

    @property
    def nouns(self) -> set[str]:
        return {kind_of(noun) for noun in (*self.objects, *(item.noun for item in self.given.items))}
