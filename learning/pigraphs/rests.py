"""A posture's contacts as goals of the solver."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats, dot
from ..body import joints, regions
from ..body.character import Character
from ..body.goals.contact import Rest
from ..body.pose import Posed
from ..body.probes import Probes, probes_of
from ..geometry.room import FLOOR
from ..geometry.scenery import FIRM
from .posture import Contact, Posture
from .setting import Setting, direction_of

FLAT = np.cos(np.radians(40))  # a sole or palm that was seen this near to flat is laid flat
LEANING = ("waist", "chest", "head", "forearm", "hand")  # the rest of the body only brushes what is beside it
LONG = ("waist", "chest", "thigh", "calf", "upperarm")  # these rest along their length; only a knee is an end that does
TIPTOE = 0.76  # leg lengths: a shin, a foot on its toes, and a thigh that slopes by 15 degrees
HANGING = np.radians(60)  # a shin this near to the vertical hangs from its knee
CROSSED = np.radians(14)  # by which one thigh is above the other
THIN_WITHIN = 0.1  # m under the hips
BENEATH = 0.5  # the cosine from the vertical within which what carries a person lies under them
END_ON = 0.75  # the cosine between a bone and the direction to a surface


def wanted(posture: Posture, setting: Setting, *kinds: str) -> list[Contact]:
    """The contacts of these kinds of region that the person seeks here."""
    offered = (c for c in posture.contacts if regions.kind(c.region) in kinds and (c.own or setting.offers(c)))
    return [c for c in offered if c in posture.supports or is_asked(c, posture, setting) or _deliberate(c, posture)]


def is_asked(contact: Contact, posture: Posture, setting: Setting) -> bool:
    """Whether it is the point of an action, as feet on a stool are, and so may not be given up."""
    return (
        not (contact.own or posture.noisy or contact.target in (FLOOR, posture.carrier))
        and contact.target in setting.named
    )


def _deliberate(contact: Contact, posture: Posture) -> bool:
    """As against a contact that merely happened, or that only noise made: a calf beside the seat, a foot by a leg."""
    kind = regions.kind(contact.region)
    if kind in ("heel", "toes"):
        return contact.bears
    if kind in LONG and abs(contact.side[2]) > END_ON and (posture.noisy or kind != "calf" or not contact.bears):
        return False
    return contact.bears or kind in (regions.TRUNK[1:] if posture.noisy else LEANING)


def is_seated(posture: Posture) -> bool:
    """Whether the hips carry an upright trunk, on something other than the floor."""
    return not (posture.standing or posture.lying or posture.carrier == FLOOR) and posture.supports[0].region == "hips"


def backs(posture: Posture) -> list[Contact]:
    """The contacts of a seated person's back with their seat."""
    contacts = posture.contacts if is_seated(posture) else ()
    return [
        c for c in contacts if c.region in ("waist", "chest") and c.target == posture.carrier and c.normal[1] < -0.3
    ]


def hanging_legs(posture: Posture) -> list[str]:
    """The sides whose shins hang from a seat, and do not lie over the other leg."""
    thighs = posture.angles[0, 0] + posture.angles[joints.named("thigh"), 0]
    hangs = (np.abs(thighs + posture.angles[joints.named("calf"), 0]) < HANGING) & (thighs > thighs.max() - CROSSED)
    return [side for side, hung in zip(joints.SIDES, hangs, strict=True) if hung and is_seated(posture)]


def on_a_rung(contact: Contact, posture: Posture) -> bool:
    """Whether it is of a foot that hangs, with the seat itself."""
    foot = regions.kind(contact.region) in ("heel", "toes") and contact.target == posture.carrier
    return foot and contact.region[-1] in hanging_legs(posture)


def reaches_floor(character: Character, heights: Floats | float) -> Bools:
    """Whether the toes get down to the floor from a pelvis at these heights, with the thighs sloping only a little."""
    return np.less(heights, TIPTOE * character.skeleton.leg_length)


def flat_side(contact: Contact, posture: Posture) -> Floats | None:
    """The sole's or the palm's direction if the contact is made with it. A track that cannot tell is taken to."""
    side = regions.flat_side(contact.region)
    seen = posture.measured[regions.REGIONS[contact.region].joint] and not posture.noisy
    return side if side is not None and (not seen or side @ contact.side > FLAT) else None


def patch(posed: Posed, region: str, normal: Floats) -> Probes:
    """The probes of a region that can meet a surface with this normal. Those of a foot or hand fill it, so all can."""
    probes = probes_of(posed.character)
    probes = probes.where(probes.regions == regions.INDEX[region])
    if regions.flat_side(region) is not None:
        return probes
    turned = dot(posed.balls(probes).outwards, -normal)
    return probes.where(turned >= min(0, turned.max()))


def rest_on_object(posed: Posed, contact: Contact, setting: Setting, weight: float) -> Rest:
    heading = posed.pose.heading
    probes = patch(posed, contact.region, direction_of(contact, heading))
    give = setting.give(contact)
    if give > FIRM and contact.region == "hips" and contact.bears:  # the thin shell of an armchair is no cushion
        centres = posed.balls(probes).centres
        touch = setting.scenery.touch(centres[np.argsort(centres[:, 2])[:6]], THIN_WITHIN)
        give = max(float(np.median(touch.give)), FIRM) if (touch.thing >= 0).all() else give
    return Rest(probes, setting.surface(contact, heading), weight, give)


def gap_of(posed: Posed, contact: Contact, setting: Setting) -> float:
    if not setting.offers(contact):
        return np.inf
    gaps, normals = rest_on_object(posed, contact, setting, 1).gaps(posed)
    if contact.bears:  # the top of a backrest's slat, which the hips brush from the side, carries nothing
        gaps = gaps[np.abs(normals[:, 2]) > BENEATH]
    return float(gaps.min(initial=np.inf))
