"""What was seen, for people to check: drawn on the video, and as a timeline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from matplotlib.figure import Figure

from ...action_plots.actions import facts_of
from ...progress import Progress, Steps
from ..cues import VERBS, verb_of
from ..handling import carries_in, holdings
from ..segments import Segment, called
from ..sightings import UNKNOWN, Sightings, runs_of
from .footage import Footage, Image
from .hands import BONES

# As RGB. The first three are for the hand's move, a wait and a thing's move.
VERB_COLOURS = np.array(
    [
        (150, 190, 230),
        (215, 215, 215),
        (250, 175, 90),
        (200, 160, 225),
        (110, 200, 140),
        (240, 130, 130),
        (235, 215, 100),
        (120, 210, 210),
    ]
)
THING_COLOURS = np.array(
    [(255, 200, 0), (0, 200, 255), (255, 90, 200), (120, 255, 90), (170, 140, 255), (255, 130, 60)]
)
EMPTY, OCCUPIED = (255, 255, 255), (60, 255, 60)
STRIP = 48  # pixels under the picture


def annotating(footage: Footage, seen: Sightings, segments: Sequence[Segment], path: Path) -> Steps[None]:
    (width, height), held = footage.size, holdings(seen)
    at = np.repeat(np.arange(len(segments)), [stop - start for _, start, stop in segments])
    bar = np.array([_colour(segments[n])[::-1] for n in at[np.arange(width) * len(at) // width]], np.uint8)
    states = [UNKNOWN] * len(seen.things)
    with av.open(str(path), "w", options={"movflags": "faststart"}) as file:
        stream = file.add_stream("h264", Fraction(footage.fps).limit_denominator(1001), {"preset": "veryfast"})
        stream.width, stream.height, stream.pix_fmt = width, height + STRIP, "yuv420p"
        for frame in range(len(footage)):
            yield Progress(frame / len(footage), "Drawing on the video")
            image = np.vstack([footage[frame], np.zeros((STRIP, width, 3), np.uint8)])
            for n, thing in enumerate(seen.things):
                states[n] = states[n] if thing.states is None or thing.states[frame] == UNKNOWN else thing.states[frame]
                word = "" if states[n] == UNKNOWN else f", {facts_of(thing.noun).states[states[n]]}"
                _box(image[:height], thing.boxes[frame].astype(int).tolist(), thing.name + word, n)
            for hand, occupied in zip(seen.hands, held, strict=True):
                lines = hand.marks[frame][np.array(BONES)].astype(np.int32) if hand.seen[frame] else []
                cv2.polylines(
                    image[:height], list(lines), False, OCCUPIED if occupied[frame] else EMPTY, 1, cv2.LINE_AA
                )
            _write(image, f"{frame / seen.fps:5.1f} s   {called(segments, at[frame])}", (6, height + 22), EMPTY, 0.6)
            image[-16:], image[-20:, frame * width // len(at)] = bar, 255
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        file.mux(stream.encode())


def draw_timeline(seen: Sightings, rows: Mapping[str, Sequence[Segment]], path: Path) -> None:
    """A row for each named segmentation, then when each hand is occupied, and each thing carried."""
    spans = {f"hand {n} occupied": runs_of(each) for n, each in enumerate(holdings(seen), 1)}
    spans |= {t.name: [(c.start, c.stop) for c in carries_in(seen) if c.thing is t] for t in seen.things}
    seconds, heights = len(seen) / seen.fps, np.array([3.0] * len(rows) + [0.7] * len(spans))
    figure = Figure((min(max(seconds / 2, 11), 200), 0.9 + 0.42 * heights.sum()), layout="constrained")
    axes, tops = figure.subplots(), heights.cumsum() - heights
    for top, segments in zip(tops, rows.values(), strict=False):
        for at, each in enumerate(segments):
            start, length, text = each.start / seen.fps, (each.stop - each.start) / seen.fps, called(segments, at)
            axes.barh(top + 1.5, length, 2.8, start, color=_colour(each) / 255, edgecolor="white")
            narrow = length / seconds * figure.get_figwidth() < 0.085 * len(text)
            axes.text(start + length / 2, top + 1.5, text, ha="center", va="center", rotation=90 * narrow, size=8.5)
    for top, runs in zip(tops[len(rows) :], spans.values(), strict=True):
        axes.broken_barh([(a / seen.fps, (b - a) / seen.fps) for a, b in runs], (top + 0.1, 0.5), color="dimgrey")
    axes.set(xlim=(0, seconds), ylim=(heights.sum(), 0), xlabel="seconds")
    axes.set_yticks(tops + heights / 2, [*rows, *spans])
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def _colour(segment: Segment) -> Image:
    verb = VERBS.index(verb_of(segment.deed) or VERBS[1])
    return np.asarray(VERB_COLOURS[verb if verb < 3 else 3 + (verb - 3) % (len(VERB_COLOURS) - 3)])


def _box(image: Image, box: list[int], text: str, number: int) -> None:
    colour = tuple(THING_COLOURS[number % len(THING_COLOURS)][::-1].tolist())
    cv2.rectangle(image, box[:2], box[2:], colour, 2)
    _write(image, text, (box[0], max(box[1] - 5, 12)), colour, 0.5)


def _write(image: Image, text: str, corner: tuple[int, int], colour: tuple[int, ...], size: float) -> None:
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    cv2.rectangle(image, (corner[0] - 1, corner[1] - height - 1, width + 2, height + below + 1), (0, 0, 0), -1)
    cv2.putText(image, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
