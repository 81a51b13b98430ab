"""The staged scene as labelled surfaces: whose each face is, where the keypoints are, and what is touched."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object
from scipy.spatial import cKDTree

from ...learning.arrays import Floats, Ints
from ...learning.batches.contacts import contacts_of
from ...learning.batches.keypoints import keypoints
from ...learning.batches.samples import Instance, Labelled, Person
from ...learning.batches.sighting import NO_REGION, Sight, Surface
from ...learning.body import joints
from ...learning.body.builtin import builtin
from ...learning.body.probes import skin_regions
from ...learning.geometry.mesh import Mesh
from ...learning.geometry.room import FLOOR, Placed
from ...learning.geometry.scenery import FLAT
from ...learning.geometry.transforms import to_world
from .. import tags
from ..camera.subjects import spread
from ..drawing.solids import Reader, world_normals
from ..reading.nouns import noun_in
from ..reading.rooms import Set, read_set
from ..reading.shapes import lineage
from ..results import Staged
from ..scene import in_metres, pose_bones
from ..staging.beats import beats, read_beat

GROUND = 1  # the number of the floor, of however many pieces it is
SPREAD = 200  # points of a body, by which it is measured how much of it is seen


def labelled(staged: Staged, notes: tuple[str, ...], origin: Floats) -> Labelled:
    """The things are those that staging knows, so a scan's couch is an object. What else is drawn follows them."""
    told = {each.person: each for each in beats()}
    nouns = {action.noun for person in staged.people for action in read_beat(person).beat.actions}
    found = read_set(nouns, aliases=read_beat(staged.people[0]).aliases)
    things = found.room.things
    objects = [Instance("Floor", FLOOR), *(Instance(t.part.name, t.part.category) for t in things)]
    numbers = {name: GROUND if noun == FLOOR else number for number, (name, noun) in enumerate(objects[1:], 2)}
    bodies = {person.name_full: str(told[person].body) for person in staged.people}
    hosts = {source.name_full: source for source in bpy.data.objects}
    surfaces, skins = [], dict[str, Mesh]()
    for solid in Reader({}).solids(origin, 0.0):
        mesh = Mesh(to_world(solid.matrix, solid.form.mesh.vertices.astype(float)), solid.form.mesh.faces)
        regions = np.full(len(mesh.faces), NO_REGION)
        if solid.name in bodies:
            skins[solid.name], regions = mesh, skin_regions(builtin(bodies[solid.name]))[mesh.faces[:, 0]]
        owners = _owners(hosts[solid.name], mesh, found, numbers, objects)
        surfaces.append(Surface(mesh, world_normals(solid), owners, regions))
    people = []
    for person, scores in zip(staged.people, staged.scores, strict=True):
        character, skin = builtin(bodies[person.name_full]), skins[person.name_full]
        others = tuple(thing for thing in things if thing.part.name != person.name)
        touched = [*(numbers[thing.part.name] for thing in others), GROUND]
        contacts = contacts_of(skin.vertices, skin_regions(character), replace(found.room, things=others), touched)
        points = keypoints(character, skin.vertices, *_bone_ends(person))
        facts = numbers[person.name], character.name, told[person].actions
        people.append(Person(*facts, points, spread(skin, SPREAD), tuple(contacts), scores))
    return Labelled(Sight(surfaces, origin), tuple(objects), tuple(people), (*notes, *staged.report))


def _owners(host: Object, mesh: Mesh, found: Set, numbers: Mapping[str, int], objects: list[Instance]) -> Ints:
    """(F,). `objects` is added to for what is drawn and is no thing of the room."""
    standing_for = {source: name for name, source in found.objects.items()}
    standing_for |= {piece: name for name, pieces in found.pieces.items() for piece in pieces}
    if cut := [thing for thing in found.room.things if thing.part.name.startswith(f"{host.name}/")]:
        own = [numbers[thing.part.name] for thing in cut]
        return np.array(own)[_nearest(cut, mesh.vertices[mesh.faces].mean(axis=1))]
    if whole := next((source for source in lineage(host) if standing_for.get(source) in numbers), None):
        number = numbers[standing_for[whole]]
    elif mesh.bounds[1, 2] <= found.room.floor + FLAT and _noun(host) in (FLOOR, None):
        number = GROUND
    else:
        if (instance := Instance(host.name, _noun(host))) not in objects:
            objects.append(instance)
        number = objects.index(instance) + 1
    return np.full(len(mesh.faces), number)


def _noun(host: Object) -> str | None:
    return tag if isinstance(tag := host.get(tags.CATEGORY), str) else noun_in(host.name)


def _nearest(things: list[Placed], middles: Floats) -> Ints:
    """The thing that has each face, or the points of a cloud under it."""
    meshes = [thing.part.mesh for thing in things]
    marks = [mesh.vertices[mesh.faces].mean(axis=1) if len(mesh.faces) else mesh.vertices for mesh in meshes]
    tree = cKDTree(np.vstack([to_world(thing.transform, own) for thing, own in zip(things, marks, strict=True)]))
    return np.asarray(np.repeat(np.arange(len(things)), list(map(len, marks)))[tree.query(middles)[1]])


def _bone_ends(person: Object) -> tuple[Floats, Floats]:
    bones, world = [pose_bones(person)[name] for name in joints.NAMES], in_metres(person.matrix_world)
    heads, tails = (to_world(world, np.array([getattr(bone, end)[:] for bone in bones])) for end in ("head", "tail"))
    return heads, tails
