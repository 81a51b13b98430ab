"""One segment's path as moves of one hand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, unit
from ..body.joints import INDEX
from ..locomotion.fairing import lengths_along
from . import forms
from .checks import travels
from .places import CHEST, Body, Reader, Spot, chest_origin
from .schema import Path, Place, Snippet, Touch
from .score import Knot, Move, Span

SURE = 0.01  # m of a tolerance that are not used up by stopping short
BACK = 0.9  # of a stroke's time: that of the way back for the next
SAMPLES = np.linspace(0, 1, forms.SAMPLES)


@dataclass(frozen=True, eq=False)
class Stroke:
    """From a knot, at about a time."""

    reader: Reader
    path: Path
    label: str
    start: Knot
    body: Body  # of one frame
    tempo: float  # by which times are multiplied

    def point(self, knot: Knot) -> Floats:
        return np.asarray(knot.spot.on(self.body)[0])

    def knot(self, place: Place, label: str) -> Knot:
        spot = self.reader.spot(place, self.body.positions[0, INDEX[f"upperarm_{self.reader.side}"]])
        return Knot(spot, "wrist" if spot.rests else self.path.part, f"{self.label}.{label}")

    @property
    def snippet(self) -> Snippet | None:
        return self.reader.schema.snippets.get(self.path.data)

    @property
    def flip(self) -> Floats:
        """Of the snippet, which may be the other hand's."""
        return np.array([1.0 if self.snippet and self.snippet.hand[0] == self.reader.side else -1.0, 1, 1])

    @cached_property
    def captured(self) -> Floats:
        assert self.snippet
        return np.asarray(np.array(self.snippet.wrist) * self.flip * self.reader.scale)

    @cached_property
    def touches(self) -> list[Knot]:
        knots = [self.start]
        for number, touch in enumerate(self.path.touches):
            knots.append(self._touch(touch, f"touches[{number}]", knots[-1]))
        return knots[1:]

    def _touch(self, touch: Touch, label: str, before: Knot) -> Knot:
        """At the point of its zone, and within its tolerance, that is nearest to where the hand comes from."""
        on_body = touch.zone and touch.zone.body
        spot = self.knot(replace(touch.place, body=on_body, name="", object="") if on_body else touch.place, label).spot
        line = (self.body.world(self.point(before)) - spot.itself(self.body)) @ spot.axes_on(self.body)[0]
        shift = self.reader.into(touch.zone, spot, line)[0]
        shift += unit(line[0] - shift) * np.clip(touch.tolerance - SURE, 0, np.linalg.norm(line[0] - shift))
        return Knot(
            replace(spot, shift=spot.shift + shift), touch.part, f"{self.label}.{label}", min(touch.tolerance, SURE)
        )

    @cached_property
    def end(self) -> Knot:
        if self.path.type == "cyclic" or not travels(self.path):
            return self.start
        if self.path.end or self._ends_touching:
            return self.knot(self.path.end, "end") if self.path.end else self.touches[-1]
        spot = Spot(CHEST, chest_origin(self.reader.character), self.reader.side, shift=self.captured[-1])
        return Knot(spot, label=f"{self.label}.data")

    @property
    def _ends_touching(self) -> bool:
        path = self.path
        return bool(path.touches) and not path.end and not (path.data and path.touches[-1].offset)

    def form(self, start: Knot) -> Floats:
        """Once; for a cyclic path, every time round."""
        path, flip, first, last = self.path, self.reader.flip, self.point(start), self.point(self.end)
        if path.data:
            return forms.edited(self.captured, first, last)
        if path.type == "cyclic" and path.end:
            far = self.point(self.knot(path.end, "end")) * flip
            bulge, count = forms.bulge_of(far - first * flip, path.curvature, path.longitude), self._rounds
            return forms.loops(first * flip, far, bulge, path.direction == "clockwise", count) * flip
        bulge = forms.bulge_of((last - first) * flip, path.curvature, path.longitude) * flip
        return forms.arc(first, last, bulge if path.type == "curved" else None, path.repeat > 1)

    @property
    def _rounds(self) -> int:
        """Loops that are drawn in one go."""
        return self.path.repeat if self.path.type == "cyclic" and not self.path.touches else 1

    @property
    def _arrivals(self) -> list[float]:
        """Seconds of travel to each touch that has an offset."""
        stays = np.cumsum([0, *(touch.duration for touch in self.path.touches)])
        return [touch.offset - stay for touch, stay in zip(self.path.touches, stays, strict=False) if touch.offset]

    @cached_property
    def seconds(self) -> float:
        """Of travel, once, before the tempo."""
        path, arrivals = self.path, self._arrivals
        if arrivals and len(arrivals) == len(path.touches) and self._ends_touching:
            return arrivals[-1]
        if path.duration or not travels(path):
            return path.duration or 0.0
        own = self.snippet.seconds if self.snippet else 0
        own = own or forms.human_time(lengths_along(self.form(self.start))[-1] / self._rounds) * (
            1 + 0.3 * (path.type == "cyclic")
        )
        if not arrivals:
            return own
        left = np.linalg.norm(self.point(self.touches[len(arrivals) - 1]) - self.point(self.end))
        return max(own, arrivals[-1] + forms.human_time(float(left)))

    def moves(self, clock: float, seconds: float) -> tuple[list[Move], list[Span], float]:
        """And when each repetition travels, and when the last has ended."""
        moves, spans, start, form = list[Move](), list[Span](), self.start, self.form(self.start)
        loop, lasting = forms.is_loop(form), seconds * self.tempo
        for turn in range(self.path.repeat // self._rounds):
            if turn and loop:
                start, form = self.end, self.form(self.end)
            elif turn:
                back = forms.arc(form[-1], form[0], rhythmic=True) if self.path.data else form[::-1]
                moves.append(
                    Move(Span(clock, clock := clock + BACK * lasting), self.end, start._replace(tolerance=None), back)
                )
            own, end = self._once(start, form, clock, seconds * self._rounds)
            moves += own
            spans.append(Span(clock, own[-1].span.end))
            clock = end
        return (moves if travels(self.path) else []), spans, clock

    def _once(self, start: Knot, form: Floats, clock: float, seconds: float) -> tuple[list[Move], float]:
        """The form is cut at each touch on the way. A touch is met on a frame."""
        stops = [
            (k, t, each.duration)
            for k, t, each in zip(self.touches, [*self._arrivals, seconds], self.path.touches, strict=False)
        ]
        stops += [] if self._ends_touching else [(self.end, seconds, 0.0)]
        moves, before, stayed, fps = list[Move](), 0.0, 0.0, self.body.motion.fps
        for knot, arrival, stay in stops:
            piece = form
            if len(stops) > 1:
                piece = forms.at(
                    form, (before + (arrival - before) * _pace(bool(stayed), bool(stay))(SAMPLES)) / seconds
                )
            end = clock + (arrival - before) * self.tempo
            span = Span(clock, end if knot.tolerance is None else round(end * fps) / fps)
            if moves:
                span = span._replace(start=max(span.start, moves[-1].span.end) if stayed else moves[-1].span.end)
            moves.append(Move(span, start, knot, piece, not (self.path.type or self.path.data)))
            start, before, stayed, clock = knot, arrival, stay, end + stay * self.tempo
        return moves, clock


def _pace(from_rest: bool, to_rest: bool) -> Callable[[Floats], Floats]:
    """Time as it runs between two touches: it stands still at one that is stayed at."""
    return lambda t: t - from_rest * t * (1 - t) ** 2 + to_rest * t**2 * (1 - t)
