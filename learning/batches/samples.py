"""The labels of a staged scene, and the files of one camera's sample of it."""

from __future__ import annotations

import io
import json
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ..account import HOPELESS
from ..arrays import Floats
from ..pigraphs.snapshot import AFLOAT
from . import coco, keypoints, openpose
from .contacts import Contact
from .folder import RECORD
from .job import VERSION
from .sighting import Camera, Sight

DOUBTED = 0.5  # what is left of the quality of a scene that the report doubts
MOST = np.iinfo(np.uint16).max


class Instance(NamedTuple):
    name: str
    category: str | None


@dataclass(frozen=True, eq=False)
class Person:
    """In the world."""

    object: int
    body: str
    actions: tuple[str, ...]
    keypoints: Floats  # (keypoints.COUNT, 3)
    spread: Floats  # (n, 3): points at equal steps of the skin's area
    contacts: tuple[Contact, ...]
    scores: dict[str, float]


@dataclass(frozen=True, eq=False)
class Labelled:
    sight: Sight
    objects: tuple[Instance, ...]  # the first is number one
    people: tuple[Person, ...]
    report: tuple[str, ...]

    def shares_seen(self, camera: Camera) -> list[float]:
        return [self.sight.share_seen(camera, person.spread, person.object) for person in self.people]

    @property
    def soundness(self) -> float:
        """One while all contacts are true, and zero at the fault for which a pose is refused."""
        worst = max(person.scores[fault] for person in self.people for fault in ("penetration", "gap"))
        doubted = any(line.startswith("Doubtful") for line in self.report)
        return float(np.interp(worst, (AFLOAT, HOPELESS), (1, 0))) * (DOUBTED if doubted else 1)


def files_of(scene: Labelled, camera: Camera, facts: dict[str, Any]) -> dict[str, bytes]:
    """All but the image. `facts` go first in the record."""
    met, shape, shares = scene.sight.through(camera, camera.pixels()), camera.size[::-1], scene.shares_seen(camera)
    millimetres, objects = np.rint(1000 * met.depths), met.objects.reshape(shape)
    normals = np.rint(127.5 * (1 + met.normals * (1, -1, -1))) * (met.objects > 0)[:, None]
    points = [
        scene.sight.visibility(camera, each.keypoints, each.object, keypoints.COVERS, keypoints.DEPTHS)
        for each in scene.people
    ]
    far = [-np.linalg.norm(each.keypoints.mean(axis=0) - camera.transform[:3, 3]) for each in scene.people]
    posed = [openpose.person_of(each) for each in points]
    listed = {*np.unique(objects).tolist(), *(c.object for each in scene.people for c in each.contacts)}
    listed |= {each.object for each in scene.people}
    record = {
        "version": VERSION,
        **facts,
        "quality": round(scene.soundness * min(shares), 3),
        "soundness": round(scene.soundness, 3),
        "camera": _camera(camera),
        "people": [_person(*each) for each in zip(scene.people, points, shares, strict=True)],
        "objects": [
            {"id": number, **each._asdict(), **coco.described(objects == number)}
            for number, each in enumerate(scene.objects, 1)
            if number in listed
        ],
        "report": scene.report,
    }
    pictures = {
        "depth": Image.fromarray((millimetres * (millimetres <= MOST)).reshape(shape).astype(np.uint16)),
        "normals": Image.fromarray(normals.reshape(*shape, 3).astype(np.uint8)),
        "instances": Image.fromarray(objects.astype(np.uint16)),
        "parts": Image.fromarray((met.regions + 1).reshape(shape).astype(np.uint8)),
        "openpose": openpose.as_picture([posed[n] for n in np.argsort(far)], camera.size),
    }
    documents = {RECORD: record, "openpose.json": openpose.as_json(posed, camera.size)}
    return {f"{name}.png": png(picture) for name, picture in pictures.items()} | {
        name: json.dumps(document, allow_nan=False).encode() for name, document in documents.items()
    }


def png(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _camera(camera: Camera) -> dict[str, Any]:
    (fx, fy), (cx, cy) = camera.focal, camera.centre
    return {
        "width": camera.size[0],
        "height": camera.size[1],
        "intrinsics": _listed(np.array([(fx, 0, cx), (0, fy, cy), (0, 0, 1)]), 4),
        "camera_to_world": _listed(camera.transform, 7),
    }


def _person(person: Person, points: Floats, share: float) -> dict[str, Any]:
    named = points[: len(keypoints.COCO)]
    return {
        "object": person.object,
        "body": person.body,
        "actions": person.actions,
        "seen": round(share, 3),
        "keypoints": [value for x, y, seen in _listed(named, 2) for value in (x, y, int(seen))],
        "keypoints_3d": _listed(person.keypoints[: len(named)], 4),
        "contacts": [
            each._asdict() | {name: _listed(getattr(each, name), 4) for name in ("point", "normal", "gap")}
            for each in person.contacts
        ],
        "scores": {name: _listed(person.scores[name], 4) for name in ("penetration", "gap", "total")},
    }


def _listed(numbers: Floats | float, decimals: int) -> Any:  # noqa: ANN401 (lists as deep as the array)
    return (np.asarray(numbers, float).round(decimals) + 0.0).tolist()
