"""The hands do not wait for the robot cup: their next phrase begins while it is still on its way."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..geometry.transforms import to_world
from .paths import carried
from .timeline import Clip, Timeline
from .volumes import outline_of

BERTH, WAITING = 0.03, 0.06  # m that hands and things keep from the cup, and hands from where it is yet to arrive
FOREARM = np.outer([0.06, 0.12, 0.18, 0.24], (0, 0, 1))  # in the hand's frame, with a straight wrist
EVERY = 3  # frames


class Drive(NamedTuple):
    name: str
    arrived: Timeline  # whose last clip is the drive


def overlapped(drive: Drive, line: Timeline) -> tuple[Timeline, int]:
    """All after the drive is earlier by as many frames as leave the cup a free way; and that number."""
    *before, driving = drive.arrived.clips
    path, later = driving.transforms[drive.name], line.whole(drive.arrived)
    points, (low, high) = _movers(line, later, drive.name), line.things.box(drive.name)

    def gaps(points: Floats, cups: Floats) -> Floats:
        offsets = points - cups[..., None, :3, 3]
        beside = np.hypot(offsets[..., 0], offsets[..., 1]) - (high[0] - low[0]) / 2
        least: Floats = np.maximum(beside, offsets[..., 2] - high[2]).min(axis=-1)
        return least

    served = (later.states[drive.name] != later.states[drive.name][0]) | (gaps(points, path[-1]) < WAITING)
    most = min(int(np.append(served, True).argmax()), len(path) - 1)
    frames = next((n for n in range(most, 0, -EVERY) if gaps(points[:n], path[-n:]).min() > BERTH), 0)
    if not frames:
        return line, 0
    clips, left = [*before, Clip(driving.gazes[:-frames], transforms={drive.name: path[:-frames]})], path[-frames:]
    for clip in line.clips[len(drive.arrived.clips) :]:
        own, left = left[: len(clip.gazes)], left[len(clip.gazes) :]
        track = np.concatenate([own, np.tile(path[-1], (len(clip.gazes) - len(own), 1, 1))])
        clips.append(replace(clip, transforms={**clip.transforms, drive.name: track}) if len(own) else clip)
    return replace(line, clips=tuple(clips)), frames


def _movers(line: Timeline, clip: Clip, cup: str) -> Floats:
    """(T, N, 3): points of the hands, the forearms, and the other things that move or swing."""
    points = [
        carried(frames, np.vstack([line.place.hand(side).balls(clip.shapes[side][0]).centres[::4], FOREARM]))
        for side, frames in clip.frames.items()
        if np.ptp(frames, axis=0).any()
    ]
    for name, frames in clip.transforms.items():
        if name != cup and (np.ptp(frames, axis=0).any() or np.ptp(clip.states[name])):
            back = np.linalg.inv(line.things.transforms[name])
            solids = line.things.only(name).solids
            points += [carried(frames, to_world(back @ at, outline_of(part)[::4])) for part, at in solids]
    return np.concatenate([np.full((len(clip.gazes), 1, 3), np.inf), *points], axis=1)
