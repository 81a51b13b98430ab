"""What a pose rests on and holds on to, read from its surfaces. So a contact that an artist made counts like any."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, unit
from ..body import joints, regions
from ..body.goals.together import KeepTogether
from ..body.pose import Posed
from ..body.probes import LARGEST, Probes, probes_of
from ..geometry.room import FLOOR, PERSON
from ..geometry.transforms import to_world
from ..pigraphs.rests import patch
from .situation import Situation, size_of

TOUCHING, AT_WORK = 0.012, 0.03  # m from a surface; and of a hand from what it uses
SUNK = 0.02  # m: a thing that is not used and is deeper in the body has been pushed there since
UNDERFOOT = 0.06  # m over the floor's level, up to which a rug or a scan is the floor
BEARING = 0.6  # the least upward share of the normal of a surface that bears
LEANING = ("hips", "waist", "chest", "head", "upperarm", "forearm", "hand")  # the rest only brush what is beside them
CLASPED = 0.02  # m between the probes of a hand and of what it lies on
LAID, GRIPPED = 20.0, 160.0  # per metre that a hand leaves its place on the body; and if a prop is between them


@dataclass(frozen=True, eq=False)
class Tie:
    """A region, or the prop in a hand, on a thing of the room."""

    region: str
    thing: str  # the name of a part, or FLOOR
    probes: Probes
    point: Floats
    normal: Floats
    gap: float
    give: float

    @property
    def kind(self) -> str:
        return regions.kind(self.region)

    @property
    def joint(self) -> int:
        return regions.REGIONS[self.region].joint

    @property
    def bears(self) -> bool:
        return bool(self.normal[2] > BEARING)

    def moved(self, move: Floats) -> Tie:
        """By a transform that may scale."""
        return replace(self, point=to_world(move, self.point), normal=unit(self.normal @ np.linalg.pinv(move[:3, :3])))


def ties_of(was: Situation) -> list[Tie]:
    """Trunk first. A hand that touches several things is tied to the smallest: to the keyboard, not the desk."""
    body = _ties(was, probes_of(was.posed.character), of_body=True)
    held = [tie for prop in was.props if prop.joint for tie in _ties(was, prop.probes, of_body=False)]
    sizes = {thing.part.name: size_of(thing) for thing in was.room.things}
    hands = [tie for tie in (*body, *held) if tie.kind == "hand"]
    hands.sort(key=lambda tie: (tie.thing not in was.used, sizes.get(tie.thing, np.inf), tie.gap))
    return [*(tie for tie in body if tie.kind != "hand"), *{tie.region: tie for tie in reversed(hands)}.values()]


def carrier_of(ties: list[Tie], used: tuple[str, ...]) -> Tie | None:
    """The first tie by which a thing other than the floor carries the person."""
    grounded = any(tie.thing == FLOOR and tie.bears for tie in ties)
    kinds = (*regions.TRUNK, "thigh", "calf") if grounded else (*regions.TRUNK, *regions.LEG)
    borne = [tie for tie in ties if tie.bears and tie.thing != FLOOR and tie.kind in kinds]
    return min(borne, key=lambda tie: (tie.kind not in regions.TRUNK, tie.thing not in used), default=None)


def _ties(was: Situation, probes: Probes, of_body: bool) -> list[Tie]:
    balls = was.posed.balls(probes)
    touch = was.scenery.touch(balls.centres, LARGEST + AT_WORK)
    gaps = touch.distance - balls.radii + touch.give * probes.loads
    found: dict[tuple[int, str, bool], Tie] = {}
    for n in (n for n in np.argsort(gaps) if gaps[n] < AT_WORK):
        region, normal = regions.NAMES[probes.regions[n]], touch.normal[n]
        point, bears = balls.centres[n] - touch.distance[n] * normal, bool(normal[2] > BEARING)
        part = was.room.things[touch.thing[n]].part if touch.thing[n] >= 0 else None
        name = FLOOR if part is None or (bears and point[2] < was.room.floor + UNDERFOOT) else part.name
        key, used, kind = (int(probes.regions[n]), name, bears), name in was.used, regions.kind(region)
        near = gaps[n] < (AT_WORK if used and kind == "hand" else TOUCHING)
        meant = (bears or kind in LEANING) and (used or name == FLOOR or gaps[n] > -SUNK)
        if near and meant and key not in found and not (part and part.category == PERSON):
            own = patch(was.posed, region, normal) if of_body else probes
            found[key] = Tie(region, name, own, point, normal, float(gaps[n]), float(touch.give[n]))
    return [found[key] for key in sorted(found)]


def clasps_of(was: Situation) -> list[KeepTogether]:
    """For each hand, what keeps it on a prop that another joint carries, or it or its prop on the body."""
    body, clasps = probes_of(was.posed.character), []
    for side in joints.SIDES:
        hand = joints.INDEX[f"hand_{side}"]
        own, rest = body.of("hand", side=side), body.where(~regions.named(*regions.ARM, side=side)[body.regions])
        mine = [prop.probes for prop in was.props if prop.joint == hand]
        theirs = [prop.probes for prop in was.props if prop.joint != hand]
        pairs = [(one, other, GRIPPED) for one in (*mine, own) for other in theirs]
        pairs += [*((one, rest.of("head"), GRIPPED) for one in mine), (own, rest, LAID)]
        clasps += [clasp for pair in pairs if (clasp := _clasp(was.posed, hand, *pair))][:1]
    return clasps


def _clasp(posed: Posed, hand: int, one: Probes, other: Probes, weight: float) -> KeepTogether | None:
    if not len(one) or not len(other):
        return None
    own, theirs = posed.balls(one), posed.balls(other)
    gaps = cdist(own.centres, theirs.centres) - own.radii[:, None] - theirs.radii
    near, far = np.unravel_index(gaps.argmin(), gaps.shape)
    if gaps[near, far] > CLASPED:
        return None
    region = regions.NAMES[other.regions[far]]
    joint = regions.REGIONS[region].joint if regions.kind(region) == "hand" else int(other.joints[far, 0])
    return KeepTogether.as_in(posed, hand, joint, own.centres[near], weight)
