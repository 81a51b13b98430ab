"""From a schema to a Score: which hand does each segment, when, and how the hands get there and back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, unit
from ..body import joints
from ..body.character import Character
from ..body.limits import MIRROR
from ..body.motion import Motion
from ..locomotion.fairing import lengths_along
from ..locomotion.joining import cut
from . import fingers, forms
from .checks import travels, uses_hand
from .places import AXES, CHEST, HEAD, Body, Reader, outwards
from .schema import DIGITS, REST, HandMotion, HandPose, Head, Orientation, Place, Schema, Segment
from .score import Knot, Lane, Look, Move, Score, Shape, Span, Swing, Turn, cover
from .strokes import Stroke

Cast = Sequence[tuple[int, Segment, Sequence[Reader]]]  # each segment, by its index, with the hands that do it

THERE = 0.01  # m from a start, within which no move to it is needed
RETRACTING = 1.25  # times the time of a stroke as long: a hand drops more slowly than it was raised
SHAPING, TURNING, GLANCING, SHRUGGING = (
    0.22,
    0.35,
    0.4,
    0.35,
)  # s that the fingers, the wrist, the head, a shoulder take
JOINING = 0.12  # s in which a snippet's wrist and fingers take over from those of the last
NODS = {"nod": 0.5, "shake": 0.55, "tilt": 1.2}  # s of one
WAYS = {
    "up": (0, 0, 1),
    "down": (0, 0, -1),
    "forward": (0, 1, 0),
    "back": (0, -1, 0),
    "right": (1, 0, 0),
    "left": (-1, 0, 0),
}
ARMS = np.flatnonzero(joints.named("lowerarm", "hand"))
ALL = fingers.mask_of(DIGITS)


@dataclass(eq=False)
class _Hand:
    lane: Lane
    rest: Knot
    clock: float = -np.inf  # until which it is busy

    @property
    def knot(self) -> Knot:
        return self.lane.moves[-1].end if self.lane.moves else self.rest


@dataclass(eq=False)
class _Planner:
    schema: Schema
    character: Character
    base: Motion
    start: float
    tempo: float
    hands: dict[str, _Hand] = field(default_factory=dict)
    score: Score = field(default_factory=lambda: Score({}))
    gazes: list[tuple[Span, Look]] = field(default_factory=list)

    def body(self, time: float) -> Body:
        frames = np.array([round(time * self.base.fps)])
        return Body(self.character, cut(self.base, frames.clip(0, len(self.base) - 1)), frames)

    def hand(self, reader: Reader) -> _Hand:
        if reader.side not in self.hands:
            self.hands[reader.side] = _Hand(Lane(reader.side), Knot(reader.spot(Place(REST))))
        return self.hands[reader.side]

    def play(self, number: int, segment: Segment, readers: Sequence[Reader]) -> None:
        hands, label = [self.hand(reader) for reader in readers], f"segments[{number}]"
        if self.schema.connection == "rest" and travels(segment.path):
            for hand in hands:
                self.retract(hand, hand.clock)
        earlier = self.hands.values() if segment.waits or not uses_hand(segment) else hands
        clock = max([self.start, *(hand.clock for hand in earlier)]) + segment.delay * self.tempo
        body = self.body(clock)
        strokes = [
            Stroke(reader, segment.path, f"{label}.path", hand.knot, body, self.tempo)
            for reader, hand in zip(readers, hands, strict=True)
        ]
        strokes, before = self._prepare(strokes, hands, clock)
        seconds, ends = max(stroke.seconds for stroke in strokes), []
        if segment.path.orientation and not seconds:
            seconds = segment.path.orientation.offset + (segment.path.orientation.duration or TURNING)
        for stroke, hand in zip(strokes, hands, strict=True):
            moves, spans, end = stroke.moves(before.end, seconds)
            if moves and self.schema.connection == "smooth":
                moves[0] = moves[0]._replace(flows=True)
            hand.lane.moves += moves
            ends += [end, self._turn(hand.lane, stroke, before, spans, moves)]
            if segment.hand_motion:
                ends.append(self._shape(hand.lane, segment.hand_motion, before, spans[0]))
            if segment.shrug:
                ends.append(max(spans[0].end, before.end + SHRUGGING * self.tempo))
                hand.lane.shrugs.append(
                    (Span(max(before.end, ends[-1] - 1.3 * SHRUGGING * self.tempo), ends[-1]), segment.shrug)
                )
            elif hand.lane.shrugs:
                hand.lane.shrugs.append((Span(before.end, before.end + SHRUGGING * self.tempo), 0.0))
            if moves and moves[-1].end.spot.rests:
                self._relax(hand.lane, moves[-1].span)
        span = Span(before.end, max(ends) + segment.path.hold * self.tempo)
        if segment.head:
            span = cover([span, self._head(segment.head, readers[0], before.start, span)])
        self.score.segments.append((number, span))
        for hand in hands:
            hand.clock = span.end

    def _prepare(self, strokes: list[Stroke], hands: list[_Hand], clock: float) -> tuple[list[Stroke], Span]:
        """Brings the hands to the path's start, in time that they have to spare or else by putting the segment off."""
        if (place := strokes[0].path.start) is None:
            return strokes, Span(clock, clock)
        starts = [stroke.knot(place, "start") for stroke in strokes]
        ways = [forms.arc(each.point(each.start), each.point(k)) for each, k in zip(strokes, starts, strict=True)]
        far = max(lengths_along(way)[-1] for way in ways)
        if (
            far < THERE
            and all(each.start.part == k.part for each, k in zip(strokes, starts, strict=True))
            and all(h.lane.moves for h in hands)
        ):
            return strokes, Span(clock, clock)
        seconds = forms.human_time(far)
        first = max(clock - seconds, *(hand.clock for hand in hands))
        span, smooth = Span(first, first + seconds), self.schema.connection == "smooth"
        for hand, knot, way in zip(hands, starts, ways, strict=True):
            hand.lane.moves.append(Move(span, hand.knot, knot, way, free=True, flows=smooth))
        return [replace(stroke, start=knot) for stroke, knot in zip(strokes, starts, strict=True)], span

    def _turn(self, lane: Lane, stroke: Stroke, before: Span, spans: list[Span], moves: list[Move]) -> float:
        """Adds how the hand turns along a path, and says when that has ended."""
        path, count = stroke.path, len(lane.turns)
        own = [(path.orientation, spans, f"{stroke.label}.orientation")] if path.orientation else []
        for touch, knot in zip(path.touches, stroke.touches, strict=True):
            arrivals = (move.span.end for move in moves if move.end is knot)
            times = [Span(span.start, end) for span, end in zip(spans, arrivals, strict=False)]
            own += [(touch.orientation, times, f"{knot.label}.orientation")] if touch.orientation else []
        last = lane.turns[-1] if count else Turn(before, rests=True)
        if (moves or before.end > before.start) and (last.rests or last.aim or last.elbow.any() or last.joint != CHEST):
            first = before if before.end > before.start else spans[0]
            if not (
                stroke.snippet
                or any(not each.offset and not each.duration and not each.start for each, _, _ in own[:1])
            ):
                lane.turns.append(Turn(first))
        if not (own or stroke.snippet):
            lane.turns += [_meeting(move, lane.side) for move in moves if move.end.spot.normal is not None]
        if stroke.snippet:
            self._captured(lane, stroke, before, spans, last.rests)
        for orientation, times, label in own:
            lane.turns += self._turns(stroke.reader, orientation, before, times, label)
        return max([before.end, *(turn.span.end for turn in lane.turns[count:])])

    def _turns(self, reader: Reader, given: Orientation, before: Span, spans: list[Span], label: str) -> list[Turn]:
        """With a start pose it goes to and fro with the path."""
        if not (given.start or given.offset or given.duration) and before.end > before.start:
            return [_facing(reader, given.end, before, label)]
        turns, since = [], min(before.start, before.end - TURNING + given.offset * self.tempo)
        for span in spans if given.start else spans[:1]:
            first = span.start + given.offset * self.tempo
            last = first + given.duration * self.tempo if given.duration else span.end
            last = last if last > first else first + TURNING
            turns += [_facing(reader, given.start, Span(since, first), label)] if given.start else []
            turns.append(_facing(reader, given.end, Span(first, since := last), label))
        return turns

    def _captured(self, lane: Lane, stroke: Stroke, before: Span, spans: list[Span], from_rest: bool) -> None:
        snippet = stroke.reader.schema.snippets[stroke.path.data]
        rows = [
            np.array(each or np.zeros((1, 3))) * stroke.flip for each in (snippet.palm, snippet.fingers, snippet.elbow)
        ]
        shapes = np.radians(snippet.shape).reshape(-1, 15, 3) * (MIRROR if snippet.hand == "right" else 1)
        for number, span in enumerate(spans):
            joining = Span(span.start, span.end if from_rest and not number else min(span.start + JOINING, span.end))
            if not number and before.end > before.start:
                joining = before
            elif number and span.start > spans[number - 1].end:
                joining = Span(spans[number - 1].end, span.start)
            lane.turns.append(Turn(joining, *rows, lasts=span))  # type: ignore[misc]
            lane.shapes += [Shape(joining, ALL, shapes, span)] if len(shapes) else []

    def _shape(self, lane: Lane, motion: HandMotion, before: Span, travel: Span) -> float:
        """A pose is taken on the way there, or else in the preparation. Says when the fingers have ended."""
        start, spans = travel.start + motion.offset * self.tempo, []
        for each in motion.fingers:
            first, mask = start + each.offset * self.tempo, fingers.mask_of(each.digits)
            seconds = (each.duration or 0) * self.tempo
            if motion.duration and not seconds:
                seconds = max(motion.duration - each.offset, SHAPING) * self.tempo / each.repeat
            if each.motion:
                spans.append(Span(first, first + each.repeat * (seconds or fingers.SECONDS[each.motion] * self.tempo)))
                lane.swings.append(Swing(spans[-1], each.motion, each.repeat, mask))
                continue
            early = not seconds and first == travel.start and before.end > before.start and each.repeat == 1
            seconds = seconds or max(0.75 * (travel.end - first) / (2 * each.repeat - 1), SHAPING * self.tempo)
            for step in range(2 * each.repeat - 1):  # it lets go between two
                spans.append(before if early else Span(first + step * seconds, first + (step + 1) * seconds))
                lane.shapes.append(
                    Shape(spans[-1], mask, fingers.POSES["relaxed" if step % 2 else str(each.pose)][None])
                )
        end = max(cover(spans).end, start + (motion.duration or 0) * self.tempo)
        if motion.hold is not None:
            end += motion.hold * self.tempo
            lane.shapes.append(Shape(Span(end, end + SHAPING * self.tempo), ALL, fingers.POSES["relaxed"][None]))
        return end

    def _head(self, head: Head, reader: Reader, prepared: float, span: Span) -> Span:
        """A look leads the hand, and lasts as long as its segment."""
        first = span.start + head.offset * self.tempo
        own = Span(first, max(span.end, first + 2 * GLANCING * self.tempo))
        if head.duration or head.motion:
            seconds = head.duration or NODS[str(head.motion)]
            own = Span(first, first + seconds * self.tempo * (head.repeat if head.motion else 1))
        if head.motion:
            own = cover([own, span]) if head.motion == "tilt" and not head.duration else own
            self.score.nods.append(Swing(own, head.motion, head.repeat, reader.flip[0] * np.radians(head.degrees)))
        if head.look_at:
            first = first if head.offset else prepared
            turning = Span(first, min(first + GLANCING * min(self.tempo, 1.5), own.end))
            self.gazes.append((own if head.duration else cover([own, span]), Look(turning, reader.spot(head.look_at))))
        return own

    def retract(self, hand: _Hand, clock: float) -> None:
        lane, seconds = hand.lane, 0.0
        if not hand.knot.spot.rests:
            body = self.body(clock)
            form = forms.arc(hand.knot.spot.on(body)[0], hand.rest.spot.on(body)[0])
            seconds = RETRACTING * forms.human_time(lengths_along(form)[-1])
            lane.moves.append(Move(Span(clock, clock + seconds), hand.knot, hand.rest, form, free=True))
        elif (
            (lane.turns and not lane.turns[-1].rests)
            or (lane.shapes and lane.shapes[-1].angles is not None)
            or (lane.shrugs and lane.shrugs[-1][1])
        ):
            seconds = RETRACTING * TURNING
        if seconds:
            self._relax(lane, Span(clock, clock + seconds))
            hand.clock = clock + seconds

    def _relax(self, lane: Lane, span: Span) -> None:
        lane.turns.append(Turn(span, rests=True))
        lane.shapes.append(Shape(span, ALL, None))
        lane.shrugs += [(Span(span.start, span.start + 0.7 * (span.end - span.start)), 0.0)] if lane.shrugs else []

    def finish(self) -> Score:
        """The hands stay until the last segment has ended."""
        for side, hand in self.hands.items():
            self.retract(hand, self.score.strokes.end)
            if hand.lane.spans:
                self.score.lanes[side] = hand.lane
        gazes = sorted(self.gazes, key=lambda each: each[1].span.start)
        for (span, look), later in zip(gazes, [*(look.span.start for _, look in gazes[1:]), np.inf], strict=False):
            self.score.looks.append(look)
            if later > span.end + GLANCING / 2:
                self.score.looks.append(Look(Span(span.end, span.end + 1.5 * GLANCING), None))
        return self.score


def _meeting(move: Move, side: str) -> Turn:
    """A palm lies on the body, and a finger comes at it aslant, so that the rest of the hand keeps out."""
    spot = move.end.spot
    assert spot.normal is not None
    inwards, across = -AXES @ spot.normal, np.array([-outwards(side), 0, 0])
    if move.end.part in ("palm", "wrist"):
        return Turn(move.span, inwards[None], joint=spot.joint)
    along = 0.3 * across + (0, 0, 1) if spot.joint == HEAD and inwards[2] > -0.5 else across
    along = unit(along - inwards * (along @ inwards)) * (spot.joint not in ARMS)
    return Turn(move.span, unit(inwards - along)[None] * along.any(), unit(inwards + along)[None], joint=spot.joint)


def _facing(reader: Reader, pose: HandPose, span: Span, label: str) -> Turn:
    def way(given: str | tuple[float, ...] | None) -> Floats:
        if given in ("in", "out"):
            return np.array([[outwards(reader.side) * (1.0 if given == "out" else -1.0), 0, 0]])
        return unit(np.array([WAYS[given] if isinstance(given, str) else given or (0, 0, 0)]) * reader.flip)

    return Turn(span, way(pose.palm), way(pose.fingers), aim=reader.spot(pose.aim) if pose.aim else None, label=label)


def plan(schema: Schema, cast: Cast, character: Character, base: Motion, earliest: float) -> Score:
    """The first segment begins at the schema's start, or as soon after `earliest` as the preparation allows."""

    def planned(start: float, tempo: float) -> Score:
        planner = _Planner(schema, character, base, start, tempo)
        for each in cast:
            planner.play(*each)
        return planner.finish()

    start, tempo = earliest + (schema.start or 0), 1.0
    score, fps = planned(start, tempo), base.fps
    for _ in range(4):  # what is not scaled, and a body that moves meanwhile, each leave a little for the next round
        late = np.ceil(max(earliest - score.span.start, 0) * fps - 1e-6) / fps
        own, wanted = score.strokes.end - start, None if schema.end is None else schema.end - (schema.start or 0)
        if not late and (wanted is None or abs(own - wanted) < 0.25 / fps):
            break
        start, tempo = start + late, tempo * (1 if wanted is None else wanted / own)
        score = planned(start, tempo)
    return score
