"""Reading: a book is raised to the eyes, taken from behind, read, and laid down."""

from __future__ import annotations

import itertools
from contextlib import suppress

import numpy as np

from ..geometry.scenery import UP
from ..geometry.transforms import to_world, upright
from .grasps import PROP
from .moves import carry, check_held, regripped, strains
from .paths import blended, eased, heading_of
from .putting import LEVEL
from .taking import contact_on
from .tilting import LEAST, TOWARDS, tipped
from .timeline import BlockedError, Clip, Timeline

RAISED, ABOVE = np.radians([42, 28, 14]), (0.05, 0.09, 0.14)  # an open book about its near edge, and m of that
LECTERN = np.array([0, 0.12, 0])  # where that edge is best
LINES, GLANCE = 0.9, 0.035  # s for a line of print, and m that the head follows it


def read(line: Timeline, seconds: float) -> Timeline:
    """Both hands bring the book before the chest and tip it to the eyes, as far as the wrists and the table allow."""
    name = line.held[0]
    start, (low, high) = line.things.transforms[name], line.things.box(name)
    edge = np.array([(low[0] + high[0]) / 2, low[1], 0])
    lying = to_world(start, edge)
    tries = list(itertools.product((1, 0.5, 0), ABOVE, RAISED))
    share, rise, angle = np.transpose(tries)
    points = lying + share[:, None] * (LECTERN - lying) + np.outer(rise, UP)
    frames = blended(upright(np.zeros(3), heading_of(start)), np.eye(4), share)
    poses = tipped(frames, edge, frames[:, :3, :3] @ TOWARDS, angle, points)
    pose = poses[(strains(line, poses) - 14 * angle - 6 * share + 20 * rise).argmin()]
    check_held(line, pose[None])
    line = carry(line, pose, line.middle(name), 0.0, (0.02 * UP, np.zeros(3)), LEVEL)
    line = _propped(line, name, seconds)
    return carry(line, start, lying, 0.0, (np.zeros(3), 0.02 * UP), LEVEL)


def _propped(line: Timeline, name: str, seconds: float) -> Timeline:
    """It was lifted by its edges. The hands go behind it one after the other, if they can, and back at the end."""
    for grasp in line.place.ways(line.things.props[name].part.category or "", PROP):
        with suppress(BlockedError):
            done = line
            for side in line.holding:
                done = regripped(done, side, contact_on(done, name, grasp, side))
            done = scanned(done, name, seconds)
            for side in reversed(line.holding):
                done = regripped(done, side, line.hands[side])
            return done
    return scanned(line, name, seconds)


def scanned(line: Timeline, name: str, seconds: float) -> Timeline:
    """The eyes go along the lines of the left page, and then of the right."""
    (low, high), shares = line.things.box(name), line.place.shares(total := max(seconds, LEAST))
    across = (low[0] + high[0]) / 2 + (high[0] - low[0]) * 0.4 * (eased(shares, 0.45, 0.6) - 0.5)
    across += GLANCE * 2 * ((shares * total / LINES) % 1 - 0.5)
    page = np.column_stack([across, np.tile((0.03, high[2]), (len(shares), 1))])
    return line.then(Clip(to_world(line.things.transforms[name], page)))
