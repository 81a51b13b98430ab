"""What each frame of a clip shows: told by how the body moves, and by the words of the clip's name."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from ..body.joints import INDEX
from ..geometry.transforms import wrapped
from .clip import FPS, Clip, reference
from .feet import planted
from .stance import heading_along, headings_of

STAND, WALK, RUN, SNEAK, TURN, CROUCH, CRAWL, OTHER = (
    "stand",
    "walk",
    "run",
    "sneak",
    "turn",
    "crouch",
    "crawl",
    "other",
)
BACK, RUN_BACK, LEFT, RIGHT = "back", "run back", "side-step left", "side-step right"
BEARINGS = {BACK: np.pi, RUN_BACK: np.pi, LEFT: np.pi / 2, RIGHT: -np.pi / 2}  # from the way that they face
IN_PLACE = (STAND, TURN, CROUCH, OTHER)
# Patterns for the beginnings of words that name what the body's figures cannot tell from a walk or a run.
NAMED = {
    SNEAK: ("sneak", "stealth", "creep", "tiptoe"),
    "carry": ("box(es)?$", "carry", "suitcase"),
    "dribble": ("dribbl",),
    "limp": ("limp", "wounded", "injured"),
    "march": ("march",),
    "stagger": ("stagger", "drunk"),
    "dance": ("danc",),
}
AIRBORNE = {"skip": ("skip",), "jump": ("hop(s?$|p)", "leap", "jump")}  # likewise, but only round the time in the air
SMOOTHING = 0.22  # s, which takes the sway of single steps out of the body's path
STILL, UNDER_WAY, RUNNING = 0.09, 0.35, 2.2  # m/s
CROUCHED, ON_ALL_FOURS = 0.74, 0.45  # the head's height, of what it is upright
TOGETHER, SETTLED = 0.5, np.radians(25)  # m between the ankles of someone who stands, and radians a second of turning
SEATED, RAISED = 0.92, 0.3  # the height of the hips, of what it is upright; and m of a hand over them
LASTING = 17  # frames
FLYING = 0.08  # the share of a second in the air from which a gait is a run


def path_of(root: Floats) -> Floats:
    """(T, 2): the pelvis over the ground, without its sway."""
    reach = min(round(4 * SMOOTHING * FPS), len(root) - 1)
    wide = np.pad(root[:, :2], ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    path: Floats = ndimage.gaussian_filter1d(wide, SMOOTHING * FPS, axis=0, mode="nearest")[reach : reach + len(root)]
    return path


def facings_of(pelvis: Floats) -> Floats:
    """(T,): unwrapped, and without the swing of single steps, from rotations (T, 3, 3)."""
    facings: Floats = ndimage.gaussian_filter1d(np.unwrap(headings_of(pelvis)), SMOOTHING * FPS, mode="nearest")
    return facings


def labelled(clip: Clip, positions: Floats, turns: Floats) -> list[str]:
    """A behaviour for each frame of a clip with contacts, from its joints in the world."""
    bearing, facings = planted(clip.motion), facings_of(turns[:, 0])
    velocities = np.gradient(path_of(clip.motion.root), axis=0) * FPS
    speeds, words = np.linalg.norm(velocities, axis=1), _words(f"{clip.name} {clip.words}")
    aloft = ndimage.uniform_filter1d((~bearing.any(axis=1)).astype(float), round(FPS), mode="nearest")
    labels = np.where((speeds > RUNNING) | ((aloft > FLYING) & (speeds > RUNNING / 2)), RUN, WALK).astype(object)
    drifts = _nearest(wrapped(heading_along(velocities) - facings), speeds > UNDER_WAY)
    for name in (BACK, LEFT, RIGHT):  # a runner who swerves goes sideways for a moment, and still runs
        along = np.abs(wrapped(drifts - BEARINGS[name])) < np.pi / 5
        along = ndimage.binary_dilation(
            ndimage.binary_erosion(along, np.ones(LASTING), border_value=1), np.ones(LASTING)
        )
        labels[along] = RUN_BACK if name == BACK and (labels[along] == RUN).any() else name
    for name in _named(AIRBORNE, words):
        labels[aloft > 0] = name
    named = next(iter(_named(NAMED, words)), None)
    labels[:] = named or labels
    travels = ndimage.binary_propagation(speeds > UNDER_WAY, mask=speeds > STILL)
    labels[~travels] = TURN
    apart = np.linalg.norm(positions[:, INDEX["foot_l"]] - positions[:, INDEX["foot_r"]], axis=1)
    still = (speeds < STILL) & bearing.all(axis=1) & (np.abs(np.gradient(facings)) * FPS < SETTLED)
    labels[still & (apart < TOGETHER)] = STAND
    labels[(labels == STAND) & (_busy(positions) | (named == "carry"))] = OTHER
    heights = positions[:, INDEX["head"], 2] / reference().skeleton.heads[INDEX["head"], 2]
    labels[(heights < CROUCHED) & ~(travels & bool(named))] = CROUCH
    labels[heights < ON_ALL_FOURS] = OTHER
    labels[(heights < ON_ALL_FOURS) & (speeds > STILL) & (np.abs(drifts) < np.pi / 4) & ("crawl" in words)] = CRAWL
    return list(labels)


def _busy(positions: Floats) -> Bools:
    """(T,): they sit, or drink or wave, so that no walk should begin or end there."""
    hips, hands = positions[:, 0, 2], positions[:, [INDEX["hand_l"], INDEX["hand_r"]], 2].max(axis=1)
    busy: Bools = (hips < SEATED * reference().skeleton.heads[0, 2]) | (hands - hips > RAISED)
    return busy


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower())


def _named(patterns: Mapping[str, Sequence[str]], words: list[str]) -> list[str]:
    return [name for name, stems in patterns.items() if any(re.match("|".join(stems), word) for word in words)]


def _nearest(values: Floats, known: Bools) -> Floats:
    """Each from the nearest frame that is known."""
    if not known.any():
        return np.zeros(len(values))
    filled: Floats = values[ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)[0]]
    return filled
