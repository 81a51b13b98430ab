"""What was seen, in sentences and as plain values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .ground import Ground
from .handling import holdings
from .segments import Segment, called
from .sightings import Sightings

SHAKES = 0.4  # of the picture that moves, in one frame of five
LISTED = 24  # segments


def account_of(seen: Sightings, segments: Sequence[Segment], ground: Ground) -> list[str]:
    things, doubtful = [thing.name for thing in seen.things], [thing.name for thing in seen.things if not thing.sure]
    steps = ", ".join(called(segments, at) for at in range(min(len(segments), LISTED)))
    lines = [
        f"{len(segments)} step(s) in {len(seen) / seen.fps:.1f} s: {steps}{' and more' * (len(segments) > LISTED)}."
    ]
    lines.append(f"Things: {', '.join(things)}." if things else "No thing was found, so the hand only moves and waits.")
    if doubtful:
        lines.append(f"The detector did not know what these are, so their nouns are guesses: {', '.join(doubtful)}.")
    if not seen.hands:
        lines.append("No hand was seen, so nothing is done. Film from nearer, in good light, with bare hands.")
    if np.percentile(seen.motion[:, 0], 80) > SHAKES:
        lines.append("The camera seems to move, and things will seem to move with it. Prop it up.")
    if ground.guessed and things:
        lines.append("Positions are rough, as neither the table's corners nor a checkerboard were given.")
    return lines


def tracks_of(seen: Sightings, segments: Sequence[Segment], ground: Ground, scale: float) -> dict[str, Any]:
    """In the video's own pixels, of which `scale` gives those of the Sightings."""
    things = [
        {
            "name": t.name,
            "noun": t.noun,
            "boxes": (t.boxes / scale).round(1).tolist(),
            "detected": np.flatnonzero(t.seen).tolist(),
        }
        | ({} if t.states is None else {"states": t.states.tolist()})
        for t in seen.things
    ]
    hands = [
        {"middles": (hand.middle / scale).round(1).tolist(), "seen": hand.seen.tolist(), "occupied": held.tolist()}
        for hand, held in zip(seen.hands, holdings(seen), strict=True)
    ]
    return {
        "format": "pigraph-tracks",
        "version": 1,
        "fps": seen.fps,
        "frames": len(seen),
        "table_to_pixels": (np.diag([1 / scale, 1 / scale, 1]) @ ground.to_pixels).tolist(),
        "segments": [
            {"what": called(segments, at), "start": each.start, "stop": each.stop} for at, each in enumerate(segments)
        ],
        "things": things,
        "hands": hands,
    }
