"""From someone who was staged at a table to the table's frame, their working pose, and its free cells."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..action_plots.table import CELLS, Opened, Table
from ..arrays import Bools, Floats
from ..body import joints, regions
from ..body.limits import RELAXED, both_sides
from ..body.pose import Pose, Posed
from ..body.probes import skin_regions
from ..body.rotations import from_quaternions, to_angles, to_quaternions
from ..body.skeleton import FORWARD
from ..errors import PiGraphError
from ..geometry.mesh import Mesh
from ..geometry.rays import cast
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import UP, Scenery, world_bounds
from ..geometry.surfels import sample
from ..geometry.transforms import about_z, to_local, to_world, upright, wrapped
from ..take import Performance
from .grasps import HOLD
from .place import LEVEL, Place
from .things import BODY, Things
from .timeline import Contact

FACING = np.pi  # the person's heading in the table's frame
ASKEW = np.radians(20)  # from the table's own axes, within which they are the frame's
AHEAD = np.arange(0.1, 0.9, 0.005)  # m before the hips at which the table is looked for
SIDE, HEADROOM = 1.5, 0.55  # m: of the square of cells, and above it within which clutter counts
REACHED, WITHIN_REACH = 1.34, 1.55  # arm lengths, level, from the neck to the middle of a thing: with ease, and at all
BEFORE, NEAR = np.array([0, 0.52]), np.array([0.17, 0.15])  # arm lengths: where a book is best read, and the spread
STRETCH = 0.4  # arm lengths from the edge: the spread of where anything else is best
BELLY = 0.05  # of their height, to either side
LOW, IN_THE_WAY = 0.08, 8.0  # m of height that an arm passes over, and the cost of being under its sweep
SWEPT = np.array([1.0, 2.4])  # arm lengths to either side; and ahead, for each metre of height
STOOP = np.radians(5)  # of the chest
FINGER_ROOM, UNOPENABLE = 0.035, 40.0  # m from the edge to the box of an open thing, and the cost of having less
HAND_ROOM = 0.012  # m that stay free round a resting hand
_HANGING = both_sides({"upperarm": (0, -9, 0), "lowerarm": (-14, 0, -8), "neck": (2, 0, 0), "head": (-6, 0, 0)})


def _heading(performance: Performance) -> float:
    x, y, _ = from_quaternions(performance.motion.rotations[0, 0])[:, 0]
    return float(np.arctan2(y, x))


def frame_at(performance: Performance, table: Placed) -> Floats:
    """The table's frame in the world: on its near edge, before the person."""
    heading, root = _heading(performance), performance.motion.root[0]
    off = float(wrapped(4 * (table.heading - heading))) / 4
    heading += off * (abs(off) < ASKEW)
    ahead = about_z(heading) @ FORWARD
    starts = root + np.outer(AHEAD, ahead) + 0.5 * UP
    drops = cast(Scenery(Room((table,), -np.inf)), starts, np.tile(-UP, (len(starts), 1)), 1.0).distance
    if not np.isfinite(drops).any():
        raise PiGraphError(f"{table.part.name} is not before {performance.beat.actor}.")
    drop = np.median(drops[np.isfinite(drops)][:60])
    return upright(starts[np.argmax(np.abs(drops - drop) < LEVEL)] - drop * UP, heading + FACING)


def frame_before(performance: Performance) -> Floats:
    """The same with no table: at the height of the hips."""
    return upright(performance.motion.root[0], _heading(performance) + FACING) @ upright(0.2 * -FORWARD, 0.0)


def working_pose(performance: Performance, frame: Floats, toes: float | None) -> Posed:
    """Their legs as they were staged, and the trunk upright. Someone who stands has their toes at the y `toes`."""
    rotations = from_quaternions(performance.motion.rotations[0])
    rotations[0] = about_z(-FACING) @ frame[:3, :3].T @ rotations[0]
    angles = to_angles(to_quaternions(rotations))
    angles = np.where(joints.named("pelvis", "thigh", "calf", "foot", "ball")[:, None], angles, _HANGING + RELAXED)
    angles[joints.named("spine")] = ((STOOP, 0, 0) - angles[0]) / 3
    posed = Posed(performance.character, Pose(to_local(frame, performance.motion.root[0]), FACING, angles))
    step = 0.0 if toes is None else posed.skin().vertices[:, 1].max() - toes
    return Posed(posed.character, replace(posed.pose, root=posed.pose.root + step * FORWARD))


def seen_from(frame: Floats, room: Room) -> Room:
    moved = tuple(replace(thing, transform=np.linalg.inv(frame) @ thing.transform) for thing in room.things)
    return Room(moved, room.floor - frame[2, 3])


def trunk_of(posed: Posed) -> Floats:
    skin: Floats = posed.skin().vertices[regions.named("hips", "waist", "chest")[skin_regions(posed.character)]]
    return skin


def clutter_in(things: Sequence[Placed], posed: Posed) -> tuple[Placed, ...]:
    """Two clouds: all that rises over the cells, and the front of the person's own trunk."""
    box = np.array([(-SIDE / 2, 0, LEVEL), (SIDE / 2, SIDE / 2, HEADROOM)])
    clouds = [np.zeros((0, 3))]
    for thing in things:
        if ((bounds := world_bounds(thing))[0] < box[1]).all() and (bounds[1] > box[0]).all():
            vertices, faces = to_world(thing.transform, thing.part.mesh.vertices), thing.part.mesh.faces
            near = ((vertices[faces].min(axis=1) < box[1]) & (vertices[faces].max(axis=1) > box[0])).all(axis=1)
            points = sample(Mesh(vertices, faces[near]), 0.008).points if near.any() else vertices
            clouds.append(points[((points > box[0]) & (points < box[1])).all(axis=1)])
    skin = trunk_of(posed)
    front = skin[(skin[:, 1] > posed.pose.root[1]) & (np.abs(skin[:, 0]) < BELLY * posed.character.height)]
    named = {"what stands there": np.vstack(clouds), BODY: front}
    return tuple(Placed(Part(name, Mesh(own, np.zeros((0, 3), np.intp)))) for name, own in named.items() if len(own))


def table_of(
    place: Place,
    things: Things,
    boxes: Mapping[str, Floats],
    opened: Mapping[str, Floats],
    rests: Mapping[str, Contact],
) -> Table:
    """`opened` has the boxes of the things that take more room when they are open."""
    table = Table(SIDE, np.zeros((CELLS, CELLS), bool), np.zeros((CELLS, CELLS), bool), boxes)
    points = np.concatenate([table.places, np.zeros((CELLS, CELLS, 1))], axis=2)
    table.free[:] = place.on_top(points.reshape(-1, 3)).reshape(CELLS, CELLS)
    taken = [thing.part.mesh.vertices for thing in things.clutter]
    for side, rest in rests.items():
        hand = to_world(rest.frame, place.hand(side).balls(rest.shape).centres)
        taken += [hand + HAND_ROOM * np.array([x, y, 0]) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    cells = np.floor(np.vstack([np.zeros((0, 3)), *taken])[:, :2] / table.cell + (CELLS / 2, 0)).astype(int)
    table.free[tuple(cells[((cells >= 0) & (cells < CELLS)).all(axis=1)].T)] = False
    table.within_reach[:] = within_reach(place, points, REACHED)
    lengths = table.places / place.arms["r"].length

    def awkward(name: str, box: Floats, is_open: bool) -> Floats:
        costs = _awkward(place, lengths, things.props[name].part.category or "", box, is_open)
        return costs + UNOPENABLE * ~_can_open(place, points, box) if is_open else costs

    return replace(
        table,
        awkward={name: awkward(name, box, False) for name, box in boxes.items()},
        opened={name: Opened(box, awkward(name, box, True)) for name, box in opened.items()},
    )


def _awkward(place: Place, lengths: Floats, noun: str, box: Floats, is_open: bool) -> Floats:
    """The cost of a thing's standing at each of these places, which are in arm lengths."""
    costs: Floats = (lengths**2).sum(axis=-1) / (2 * STRETCH) ** 2
    if any(grasp.both for grasp in place.ways(noun, HOLD)):
        middles = lengths + box.mean(axis=0)[:2] / place.arms["r"].length
        costs = (((middles - BEFORE) / NEAR) ** 2).sum(axis=-1) / (2 if is_open else 12)
    elif box[1, 2] > LOW:  # the arms sweep over what is near, and the taller a thing the further
        swept = np.linalg.norm(lengths / (SWEPT * (1, box[1, 2] + LOW)), axis=-1)
        costs += IN_THE_WAY * np.clip(3 * (1 - swept), 0, 1)
    return costs


def _can_open(place: Place, points: Floats, box: Floats) -> Bools:
    """Where the fingers get under a cover from the front, and follow a lid to the back."""
    roomy: Bools = points[..., 1] + box[0, 1] > FINGER_ROOM
    return roomy & within_reach(place, points + box[1] * (0, 1, 0))


def is_square(place: Place) -> bool:
    """Whether the table is near, and before both shoulders."""
    points = np.array([(arm.shoulder[0], 0.15, 0) for arm in place.arms.values()])
    return bool(place.on_top(points).all()) and place.posed.pose.root[1] > -place.arms["r"].length


def within_reach(place: Place, points: Floats, lengths: float = WITHIN_REACH) -> Bools:
    neck = np.mean([arm.shoulder for arm in place.arms.values()], axis=0)
    near: Bools = np.linalg.norm((points - neck)[..., :2], axis=-1) < lengths * place.arms["r"].length
    return near
