"""Synthetic gesture schemas, as JSON, whose places are all within an arm's reach and in free air."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pigraph.learning.arrays import Floats
from pigraph.learning.body.joints import INDEX
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.scenery import Scenery
from pigraph.learning.gestures.places import AXES, HEAD, Body, arm_length

BEARINGS, RISES, REACHES = (-35, 80), (-35, 60), (0.7, 1.1)  # degrees outwards and up; arm lengths to a fingertip
CLEAR = 0.55  # arm lengths before the chest, of any place that is not well out to the side
ROOMY = 0.08  # m from the outer half of the line to it, to any furniture
AIMS = 100  # degrees to each side
Json = dict[str, Any]


@dataclass(frozen=True)
class Draw:
    body: Body  # of one frame
    rng: np.random.Generator
    room: Room
    walks: bool  # so that a point of the world would soon be out of reach

    def pick(self, *options: Any) -> Any:  # noqa: ANN401
        return options[self.rng.integers(len(options))]

    def point(self, side: str, apart: bool) -> Floats:
        """In the chest's frame. Two hands that move alike keep `apart`."""
        shoulder = self.body.local(self.body.positions[:, INDEX[f"upperarm_{side[0]}"]])[0]
        length, sign = arm_length(self.body.character), 1 if side == "right" else -1
        while True:
            bearing, rise = (np.radians(self.rng.uniform(*each)) for each in (BEARINGS, RISES))
            way = np.array([sign * np.sin(bearing) * np.cos(rise), np.cos(bearing) * np.cos(rise), np.sin(rise)])
            line = length * self.rng.uniform(*REACHES) * way
            way = shoulder + np.outer(np.linspace(0.5, 1, 6), line)
            way = np.vstack([self.body.world(each) for each in (*way, *way * (-1 if apart else 1, 1, 1))])
            free = Scenery(self.room).touch(way, 2 * ROOMY).distance.min() > ROOMY
            if free and max(line[1], sign * line[0]) > CLEAR * length and not (apart and bearing < 0):
                return np.asarray(shoulder + line)

    def place(self, point: Floats, frame: str) -> Json:
        world = self.body.world(point)[0]
        head = (world - self.body.positions[0, HEAD]) @ self.body.turns[0, HEAD] @ AXES
        return {"frame": frame, "at": {"chest": point, "world": world, "head": head}[frame].round(4).tolist()}

    def pointing(self) -> Json:
        bearing, far = np.radians(self.rng.uniform(-AIMS, AIMS) / (1 + self.walks)), self.rng.uniform(1.2, 5)
        point = (far + 5 * self.walks) * np.array([np.sin(bearing), np.cos(bearing), self.rng.uniform(-0.3, 0.5)])
        target = self.place(point, "world")
        path = {
            "end": target | {"reach": 0.9},
            "hold": self.rng.uniform(0.1, 0.4),
            "orientation": {"end": {"aim": target}},
        }
        hand = "right" if bearing > 0 else "left"
        return {
            "hand": hand,
            "path": path,
            "hand_motion": {"fingers": [{"pose": "point"}]},
            "head": {"look_at": target},
        }

    def touching(self, hand: str) -> Json:
        side, both = ("right", True) if hand == "both" else (hand, False)
        frame = "chest" if both else self.pick("chest", "head", *["world"] * (not self.walks))
        touch: Json = {"place": self.place(self.point(side, both), frame), "duration": self.pick(0, 0, 0.2)}
        if self.rng.random() < 0.25:
            touch["zone"] = self.pick({"sphere": 0.04}, {"cube": 0.08}, {"line": [[-0.04, 0, 0], [0.04, 0, 0]]})
        elif not both and self.rng.random() < 0.12:
            touch = {"zone": {"body": self.pick("nose", "chin", "forehead", "chest")}}
        path: Json = {"touches": [touch], "hold": self.pick(0, 0.15), "duration": self.rng.uniform(0.55, 0.9)}
        if kind := self.pick(None, "straight", "curved"):
            path |= {"type": kind} | ({"curvature": self.pick("low", "mid")} if kind == "curved" else {})
        if "place" in touch and self.rng.random() < 0.25:
            touch["offset"], path["duration"] = path["duration"], path["duration"] + 0.6
            path["end"] = self.place(self.point(side, both), "chest")
            path["part"] = "index"
        if "place" in touch and self.rng.random() < 0.3:
            path["orientation"] = {"end": {"palm": self.pick("down", "in", "up")}}
        pose = self.pick("point", "flat", "straight", "relaxed")
        return {"hand": hand, "path": path, "hand_motion": {"fingers": [{"pose": pose}]}}

    def circling(self, hand: str) -> Json:
        start = self.point("right" if hand == "both" else hand, True)
        path = {"type": "cyclic", "part": "index", "start": start.round(3).tolist(), "repeat": self.pick(1, 2)}
        path |= {"end": (start - (0, 0, 0.12) * np.sign(start[2:])).round(3).tolist()}
        return {"hand": hand, "path": path | {"direction": self.pick("clockwise", "counterclockwise")}}

    def schema(self) -> Json:
        """Each segment waits for the last, so that its times can be told from the schema."""
        hand, kinds = self.pick("right", "right", "left", "both"), self.rng.random(self.rng.integers(1, 4))
        segments = [
            self.pointing() if k < 0.3 else self.circling(hand) if k > 0.88 else self.touching(hand) for k in kinds
        ]
        segments = [segment | {"waits": True} for segment in segments]
        return {"connection": self.pick("stop", "stop", "smooth", "rest"), "segments": segments}
