"""Notes on the artist's furniture that explain an odd pose: the wrong unit, or a tag on a model that faces aside."""

from __future__ import annotations

import numpy as np

from ...learning.catalog.libraries.standing import LONGEST
from ...learning.geometry.frames import own_frame
from ...learning.geometry.room import Part
from .nouns import FURNITURE

SHORTEST = 0.2  # m: the longest side of a child's stool is more
BACKED = frozenset({"armchair", "chair", "couch"})  # whose shape shows their front
ASIDE = np.radians(60)  # between the front that a tag gives and the one that the shape shows


def oddities(part: Part) -> list[str]:
    """Sentences for the user about a part in its own frame."""
    if part.category not in FURNITURE or part.guesses:
        return []
    length = np.ptp(part.mesh.bounds, axis=0).max()
    if not SHORTEST <= length <= LONGEST:
        return [f"{part.name!r} is {length:,.2f} m long. Check its scale and the scene's unit."]
    if part.category in BACKED and own_frame(part.mesh, 0.0)[0, 0] < np.cos(ASIDE):
        return [f"{part.name!r} seems not to face its own -Y, which is taken as its front. Turn it in Edit Mode."]
    return []
