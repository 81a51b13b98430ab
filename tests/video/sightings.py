"""Synthetic tracks: a hand and things that move in straight lines between keyed places."""

import numpy as np

from pigraph.learning.video.boxes import around
from pigraph.learning.video.sightings import Hand, Sightings, Thing

FPS, HAND = 12, 60.0
SHAPE = np.column_stack([np.tile([-0.3, 0.3, 0], 7), np.linspace(-0.4, 0.4, 21)]) * HAND  # the fingers point down
SIDES = {"cup": (40, 50), "bottle": (35, 100), "bowl": (110, 70), "orange": (30, 30), "book": (110, 70)}


def keyed(keys, seconds):
    times = np.arange(round(seconds * FPS)) / FPS
    return np.column_stack([np.interp(times, list(keys), column) for column in np.array(list(keys.values())).T])


def thing(name, keys, seconds, **more):
    """A key is x and y, and may have a width and a height too."""
    noun = name.rstrip("2")
    track = keyed({at: (*key, *SIDES[noun])[:4] for at, key in keys.items()}, seconds)
    return Thing(
        name,
        noun,
        around(track[:, :2], track[:, 2:]),
        np.ones(len(track), bool),
        0 * track[:, 0],
        0 * track[:, 0],
        **more,
    )


def sighted(seconds, hand, *things, mouth=None):
    path = keyed(hand, seconds)
    speed = np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1) * FPS / HAND
    hands = (Hand(path[:, None] + SHAPE, np.ones(len(path), bool), speed),)
    return Sightings(FPS, (640, 360), np.zeros((len(path), 3)), hands, things, mouth and np.array(mouth))


def moving_a_cup(**more):
    hand = {1: (100, 100), 2: (200, 240), 2.25: (200, 240), 3.5: (400, 240), 3.75: (400, 240), 4.75: (500, 100)}
    return sighted(6, hand, thing("cup", {2.25: (200, 260), 3.5: (400, 260)}, 6, **more))


def pouring(times=1, cup=(330, 270)):
    hand, bottle = {0: (80, 100)}, {}
    for start in 6.0 * np.arange(times):
        keys = {1: (150, 250), 2: (270, 215, 100, 40), 4: (270, 215, 100, 40), 5: (150, 250)}
        bottle |= {start + at: key for at, key in keys.items()}
        hand |= {start + at: key[:2] for at, key in keys.items()} | {start + 5.6: (80, 100)}
    return sighted(6 * times, hand, thing("bottle", bottle, 6 * times), thing("cup", {0: cup}, 6 * times))
