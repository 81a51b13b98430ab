"""A scripted walk, run or sneak as a path in time: where the body is at each frame, how fast, and in which phase."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats
from ..locomotion.behaviours import RUN, SNEAK, WALK
from ..locomotion.clip import FPS
from ..locomotion.easing import ease
from ..locomotion.stance import ahead_of
from .gait_figures import Gait, fitted, gait_from

FINE = 0.01  # steps between the samples of a path
MARGIN = 3.0  # steps that are worked out beyond each end
SHIFTING, RESTING = 0.75, 1.55  # steps from the first and the last passing: the body moves, and the clip ends
EDGE = 0.3  # steps beyond the first and the last passing of a clip that is under way there
RISE, RISEN = 1.5, 1.15  # speed goes as 1 - exp(-t ^ RISE), which takes this long from a tenth to four fifths
BRAKING = 0.7  # the power of haste by which a stop is quicker
BLUR = 0.3  # steps over which a change of speed or of direction is rounded
SLOWLY, HESITANT = 1.4, 0.38  # how many times as long a sneaking step takes, and the share by which that varies
FEELING = 0.3  # steps after passing at which it is slowest, as the foot feels for the floor
JOGGING = (1.2, 2.0)  # m/s between which a walk becomes a run; so many times sooner with haste


@dataclass(frozen=True, eq=False)
class Trip:
    """Step n is at the moment when one ankle passes the other: the left for even n."""

    gait: str
    speeds: Sequence[float]  # m/s at each step, before a start or a stop slows them
    turns: Sequence[float] = ()  # degrees to the left, round each step
    starts: bool = False
    stops: bool = False
    haste: float = 1.0  # how many times as quickly as the actors it starts and stops

    @property
    def last(self) -> int:
        return len(self.speeds) - 1

    @cached_property
    def steps(self) -> Floats:
        """(N,), as are the samples below."""
        return np.arange(-MARGIN, self.last + MARGIN, FINE)

    @cached_property
    def gaits(self) -> tuple[Gait, Gait]:
        """The one that it begins from, and its own. A sneak is a walk that is crouched and played slowly."""
        return gait_from(fitted()[WALK]), gait_from(fitted()[RUN if self.gait == RUN else WALK])

    @cached_property
    def paces(self) -> Floats:
        """m/s."""
        paces = gaussian_filter1d(np.interp(self.steps, range(self.last + 1), self.speeds), BLUR / FINE)
        figures, each = fitted()[RUN if self.gait == RUN else WALK], 0.5 / self.gaits[1].timings[0, 0]
        for change, wanted, steps in (("start", self.starts, self.steps), ("stop", self.stops, self.last - self.steps)):
            seconds = figures[change] / self.haste ** (1 if change == "start" else BRAKING)
            paces *= 1 - wanted * np.exp(-(((steps + SHIFTING).clip(0) * each * RISEN / seconds) ** RISE))
        return np.asarray(paces)

    @cached_property
    def shares(self) -> Floats:
        """Of its own gait."""
        return np.asarray(
            gaussian_filter1d(ease((self.paces * self.haste - JOGGING[0]) / np.diff(JOGGING)), BLUR / FINE)
        )

    @cached_property
    def timings(self) -> Floats:
        """(N, 3), as a Gait's."""
        slow, own = (gait.timing(self.paces) for gait in self.gaits)
        return slow + self.shares[:, None] * (own - slow)

    @cached_property
    def times(self) -> Floats:
        return np.asarray(cumulative_trapezoid(0.5 / self.timings[:, 0], self.steps, initial=0))

    @cached_property
    def lengths(self) -> Floats:
        return np.asarray(cumulative_trapezoid(self.paces, self.times, initial=0))

    @cached_property
    def headings(self) -> Floats:
        turns = np.interp(self.steps.round(), np.arange(-1, len(self.turns) + 1), [0, *self.turns, 0])
        return np.asarray(np.radians(np.cumsum(gaussian_filter1d(turns, BLUR / FINE)) * FINE))

    @cached_property
    def places(self) -> Floats:
        """(N, 2)."""
        return np.asarray(cumulative_trapezoid(ahead_of(self.headings), self.lengths, axis=0, initial=0))

    @cached_property
    def frames(self) -> Floats:
        """(T,): the step at each frame, with the margins."""
        times = self.times
        if self.gait == SNEAK:
            lingering = SLOWLY * (1 + HESITANT * np.cos(2 * np.pi * (self.steps - FEELING)))
            times = cumulative_trapezoid(lingering, times, initial=0)
        return np.interp(np.arange(0, times[-1], 1 / FPS), times, self.steps)

    @property
    def kept(self) -> slice:
        """The frames of the clip."""
        ends = -(RESTING if self.starts else EDGE), self.last + (RESTING if self.stops else EDGE)
        return slice(*np.searchsorted(self.frames, ends))

    def at(self, samples: Floats, steps: Floats | None = None) -> Floats:
        """Samples (N, ...) at these steps, or else at the frames."""
        steps = self.frames if steps is None else steps
        return np.apply_along_axis(lambda column: np.interp(steps, self.steps, column), 0, samples)
