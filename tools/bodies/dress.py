"""Puts one person together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...learning.arrays import Floats, Ints
from ...learning.body import joints
from ...learning.errors import unknown
from ...learning.geometry.mesh import Look, Mesh
from .cast import CAST, Person
from .drape import draped
from .face import LIDS, eye_shares, eyeballs, glasses, with_features
from .figure import Figure, figure_of, skin_of
from .garments import above_neckline, clothed
from .hair import with_hair
from .makehuman import MakeHuman
from .palette import material
from .seams import joined, sewn
from .surface import Surface
from .thinning import thinned

VERTICES = 15_500  # a body is skinned many times in each solve
CREASE = np.radians(58)  # hems and soles are sharp; fingers, ears and locks of hair are not


@dataclass(frozen=True, eq=False)
class Body:
    """A dressed person at rest, on one of MakeHuman's rigs."""

    bones: tuple[str, ...]
    parents: tuple[str | None, ...]
    heads: Floats  # (B, 3)
    tails: Floats  # (B, 3)
    mesh: Mesh
    joints: Ints  # (V, 4), into bones, strongest first
    weights: Floats  # (V, 4), summing to one
    look: Look
    eye_centres: Floats  # (2, 3)
    eye_shares: Floats  # (V, 6)


def dressed(name: str, source: MakeHuman, other_rig: str | None = None) -> Body:
    """One of the cast on the standard joints, or the very same mesh on another of MakeHuman's rigs."""
    if name not in CAST:
        raise unknown("body", name, CAST)
    standard = source.rig("game_engine", joints.NAMES)
    figure = figure_of(CAST[name], source, standard)
    rig = source.rig(other_rig) if other_rig else standard
    weights = np.hstack([standard.weights, source.weights("default", LIDS), *([rig.weights] if other_rig else [])])
    surface = _assembled(CAST[name], figure, skin_of(figure, source, weights))
    parts, face_materials = np.unique(surface.paint, return_inverse=True)
    look = Look(tuple(material(name, CAST[name], str(part)) for part in parts), face_materials, CREASE)
    heads, tails = rig.place(figure.vertices) if other_rig else (figure.heads, figure.tails)
    own, lids, other = np.split(surface.weights, [joints.COUNT, joints.COUNT + len(LIDS)], axis=1)
    carriers, shares = _strongest_four(other if other_rig else own)
    mesh, eyes = Mesh(surface.vertices, surface.faces), eye_shares(surface, lids)
    return Body(rig.names, rig.parents, heads, tails, mesh, carriers, shares, look, figure.eyes, eyes)


def _assembled(person: Person, figure: Figure, body: Surface) -> Surface:
    clothes, extras = clothed(body, draped(body, figure, person.outfit), figure, person.outfit)
    skull = body.weights[body.vertices[:, 2].argmax()]
    head = body.trimmed(lambda surface: above_neckline(surface, person.outfit) - 8)
    extras += eyeballs(figure, skull) + (glasses(head, figure, skull) if person.face.glasses else [])
    head = with_hair(with_features(head, figure, person.face), person.hair, skull)
    return thinned(joined(sewn(clothes, head, "collar", figure.at("neck_01")), *extras), VERTICES)


def _strongest_four(weights: Floats) -> tuple[Ints, Floats]:
    """The fifth weight is taken off the four, so that a bone fades out where it drops from the list."""
    order = np.argsort(-weights, axis=1, kind="stable")[:, :5]
    ranked = np.take_along_axis(weights, order, axis=1)
    kept = ranked[:, :4] - ranked[:, 4:]
    return order[:, :4], kept / kept.sum(axis=1, keepdims=True)
