"""Where people come into an artist's set."""

from __future__ import annotations

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

from ..arrays import Bools, Floats
from ..geometry.room import FLOOR, PERSON, Room
from ..geometry.scenery import FLAT, world_bounds
from ..geometry.transforms import to_world
from ..geometry.walls import WALL
from ..locomotion.floor_plan import INDOORS, FloorPlan
from ..locomotion.stance import Stance, ahead_of, heading_along
from ..pigraphs.spots import middle_of
from .habits import HUNG
from .setting import Entrance
from .site import SLACK, Site, plan_for, site_of
from .walls import walls_of

AROUND = 2.5  # m round the things of a set with no walls, within which it may be added to
STEPS_IN, BEFORE = 1.1, 0.5  # m into the room, and from a thing to whoever uses it
EASE = 0.04  # m of clearance that the wings have to spare
DOORWAY = 1.0  # m of walkable width, up to which a gap in the walls is a door's
AT_THE_DOOR = 1.5  # m from walkable floor, past which a door is of no use
OPEN_SIDE = 3.0  # m further from the middle that a place counts for each metre that no wall is near it


def surveyed(room: Room, door: Stance | None, cast: int) -> tuple[Site, Entrance, str]:
    """With a sentence on where people enter."""
    plan = plan_for(room)
    within = _within(room, plan)
    pieces, _ = ndimage.label(plan.clearances > plan.least + SLACK)
    areas = np.bincount(pieces[within & (pieces > 0)], minlength=2)
    floor = (pieces == areas.argmax()) & (pieces > 0) if areas.any() else plan.reachable()
    within = within if (within & floor).any() else floor
    roomy = floor & (plan.clearances >= min(plan.least + EASE, plan.clearances[floor & within].max()))
    wing, said = _threshold(room, plan, roomy, within, door)
    places = plan.grid.places[roomy & within]
    inwards = ahead_of(door.heading) if door and np.isfinite(door.heading) else np.zeros(2)
    costs = np.abs(np.linalg.norm(places - wing, axis=1) - STEPS_IN) - plan.clearances[roomy & within].clip(0, 0.7)
    costs += 0.2 * np.linalg.norm(places - places.mean(axis=0), axis=1) - 0.3 * (places - wing) @ inwards
    lines = wing + np.multiply.outer(np.linspace(0, 1, 12), places - wing)
    inside = places[(costs + (plan.clearance(lines).min(axis=0) < plan.least)).argmin()]
    heading = float(heading_along(inside - wing))
    site = site_of(room, within, inside, given=True)
    site.middle = places.mean(axis=0)
    for place in (wing, (wing + inside) / 2, inside):
        site.keep(place, 0.5)
    _respect(site)
    return site, Entrance(Stance(inside, heading), (Stance(wing, heading),) * cast, False), said


def _respect(site: Site) -> None:
    """The set's furniture stays within reach from its front, and what is on its walls stays in sight."""
    walkable = site.walkable()
    for thing in site.room.things:
        if thing.part.category in (None, FLOOR, WALL, PERSON) or not len(thing.part.mesh.vertices):
            continue
        low, high = thing.part.mesh.bounds[:, :2]
        front = to_world(thing.transform, np.array([(low[0] + high[0]) / 2, low[1] - BEFORE, 0]))[:2]
        if site.among(walkable, front):
            site.stands.append(front)
        if thing.part.category in HUNG:
            site.low_only |= site.cells_in(thing.transform, np.array([low - BEFORE, high + BEFORE]))


def _within(room: Room, plan: FloorPlan) -> Bools:
    """The cells between the walls; or else on the room's own floor, near its things."""
    if plan.bounded:
        return plan.floored
    walls = [thing for thing, is_wall in zip(room.things, walls_of(room), strict=False) if is_wall]
    if walls:
        corners = np.vstack([to_world(wall.transform, wall.part.mesh.vertices)[:, :2] for wall in walls])
        hull = ConvexHull(corners, qhull_options="QJ")
        if hull.volume > 2 * INDOORS and hull.volume > 0.7 * np.prod(np.ptp(corners, axis=0)) / (1 + (len(walls) > 2)):
            return np.asarray((plan.grid.places @ hull.equations[:, :2].T + hull.equations[:, 2] < 0).all(axis=-1))
    boxes = [world_bounds(t) for t in room.things if len(t.part.mesh.vertices) and t.part.category != PERSON]
    corners = np.vstack([box for box in boxes if box[1, 2] > room.floor + FLAT] or [np.zeros((1, 3))])[:, :2]
    near = ((plan.grid.places > corners.min(axis=0) - AROUND) & (plan.grid.places < corners.max(axis=0) + AROUND)).all(
        -1
    )
    return np.asarray(near & plan.floored if (near & plan.floored).sum() * plan.grid.cell**2 > 2 * INDOORS else near)


def _threshold(room: Room, plan: FloorPlan, roomy: Bools, within: Bools, door: Stance | None) -> tuple[Floats, str]:
    def nearest(cells: Bools, point: Floats) -> Floats:
        places = plan.grid.places[cells]
        return np.asarray(places[np.linalg.norm(places - point, axis=1).argmin()])

    if door:
        place = np.asarray(door.place, float)
        on_the_floor = roomy[plan.grid.cells_of(place)] and not plan.grid.beyond(place)
        return place if on_the_floor else nearest(roomy, place), "People enter and leave at the marked door."
    for thing in room.things:
        if thing.part.category == "door" and len(thing.part.mesh.vertices):
            place = nearest(roomy & within, middle := middle_of(thing)[:2])
            if np.linalg.norm(place - middle) < AT_THE_DOOR:
                return place, f"People enter and leave at {thing.part.name!r}."
    advice = "Mark a door to choose another place."
    rim = roomy & within & ~ndimage.binary_erosion(within, iterations=2)
    gaps, count = ndimage.label(rim, np.ones((3, 3)))
    for number in range(1, count + 1):
        places = plan.grid.places[gaps == number]
        if np.linalg.norm(np.ptp(places, axis=0)) < DOORWAY and plan.high[gaps == number].max() < DOORWAY:
            return nearest(
                gaps == number, places.mean(axis=0)
            ), f"People enter and leave by a gap in the walls. {advice}"
    cells = roomy & within
    edge = cells & ~ndimage.binary_erosion(cells)
    places, middle = plan.grid.places[edge], plan.grid.places[cells].mean(axis=0)
    if rim.any():  # from the side, and so across the picture
        costs = np.abs(places - middle)[:, 1] - 0.01 * places[:, 0] + OPEN_SIDE * ~rim[edge]
    else:  # where a scan's floor ends with no wall, there was a doorway
        to_the_end = ndimage.distance_transform_edt(within)[edge] * plan.grid.cell
        costs = -np.linalg.norm(places - middle, axis=1) - OPEN_SIDE * (plan.high[edge].clip(0, 0.8) - to_the_end)
    return places[costs.argmin()], f"People enter and leave at the edge of the walkable floor. {advice}"
