"""One way of doing an action. A PiGraph holds a mixture of them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..body import joints, regions
from ..body.limits import MIRROR, both_sides
from ..body.skeleton import Skeleton
from ..geometry.room import FLOOR
from .activation import BEARING
from .handling import FLIP, Grip, Hold, mirrored_spot

NOISY = 0.008  # m of tracking noise, past which contacts and wrists are guesses
LYING = np.radians(62)  # a pelvis that is further from the vertical cannot hold the trunk up
NOWHERE = np.full((2, 3), np.nan)  # the spot of a contact with something that has no box
LIMB_BONES = joints.named("calf", "foot", "lowerarm", "hand")  # by the joint that ends each: thigh, calf, arm, forearm

# Degrees by which each angle gives way to suit a body and a piece of furniture, on top of its observed spread.
COMPLIANCE = np.abs(
    both_sides(
        {
            "": (4, 14, 4),
            "thumb": (14, 14, 8),
            "pelvis": (8, 2.5, 2.5),
            "spine": (4, 2, 2),
            "neck": (7, 4, 5),
            "head": (7, 4, 6),
            "thigh": (15, 6, 6),
            "calf": (18, 1, 3),
            "foot": (14, 7, 6),
            "ball": (25, 1, 1),
            "clavicle": (1, 4, 4),
            "upperarm": (18, 10, 18),
            "lowerarm": (25, 1, 22),
            "hand": (8, 16, 10),
        }
    )
)
TAKE_SPREAD = 0.4  # of the compliance: the most that a sampled angle varies, since angles are sampled independently


@dataclass(frozen=True, eq=False)
class Contact:
    """A region of the body against an object, the floor, or another region."""

    region: str
    target: str  # a noun, or a region if `own`
    own: bool
    normal: Floats  # (3,): the surface's, in the body's frame
    side: Floats  # (3,): the direction to the surface, in the frame of the region's joint
    # (3,), in leg lengths: where, in the body's frame; if `own`, in the frame of the target's joint
    point: Floats = field(default_factory=lambda: np.zeros(3))
    spot: Floats = field(default_factory=NOWHERE.copy)  # (2, 3): mean and deviation, as shares of the object's box
    height: Floats = field(default_factory=lambda: np.zeros(2))  # mean and deviation, above the floor
    frequency: float = 1.0  # the share of the posture's frames that have it; zero for one that is merely tried
    piece: str = ""  # the labelled piece of the object, such as `pillow`
    piece_spot: Floats = field(default_factory=NOWHERE[0].copy)  # (3,): as shares of that piece's box

    def __post_init__(self) -> None:
        if self.region not in regions.NAMES or (self.own and self.target not in regions.NAMES):
            raise ValueError(f"a contact of {self.region!r} with {self.target!r}")

    @property
    def bears(self) -> bool:
        return bool(self.normal[2] > BEARING)

    def mirrored(self) -> Contact:
        return replace(
            self,
            region=joints.other_side(self.region),
            target=joints.other_side(self.target) if self.own else self.target,
            normal=self.normal * FLIP,
            side=self.side * FLIP,
            point=self.point * FLIP,
            spot=np.stack([mirrored_spot(self.spot[0]), self.spot[1]]),
            piece_spot=mirrored_spot(self.piece_spot),
        )


@dataclass(frozen=True, eq=False)
class Bearing:
    """Where an object stands relative to the person."""

    noun: str
    origin: Floats  # (3,), metres, in the body's frame: the middle of its underside
    heading: float  # the person's, less the object's
    concentration: float  # of the heading
    size: Floats = field(default_factory=lambda: np.zeros(3))  # of its box; zero if `origin` is on its near side
    parent: str = FLOOR  # the noun that it stands or hangs on; `person` if it is held
    hung: float = 0.0  # m from the floor to its middle, if it hangs


@dataclass(frozen=True, eq=False)
class Posture:
    weight: float  # its share of the mixture
    angles: Floats  # (J, 3): von Mises means
    concentrations: Floats  # (J, 3)
    measured: Bools  # (J,)
    lengths: Floats  # (2, J): mean and deviation of each bone's share of the limbs' total length
    gaze: Floats  # (3,), in the body's frame
    contacts: tuple[Contact, ...]
    bearings: tuple[Bearing, ...]
    standing: bool
    noise: float = 0.0
    leg_length: float = 0.8  # m: the mean of those who showed it
    grips: tuple[Grip, ...] = ()
    holds: tuple[Hold, ...] = ()
    watched: str = ""  # the noun that the eyes are on
    manner: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if any(a.shape != COMPLIANCE.shape or not np.isfinite(a).all() for a in (self.angles, self.concentrations)):
            raise ValueError("a posture without three angles for each joint")

    @property
    def noisy(self) -> bool:
        return self.noise > NOISY

    @property
    def spreads(self) -> Floats:
        """(J, 3), radians: how freely the solver may change each angle."""
        spreads: Floats = np.hypot(COMPLIANCE, np.minimum(self.concentrations**-0.5, COMPLIANCE))
        return spreads

    @cached_property
    def supports(self) -> tuple[Contact, ...]:
        """The contacts that carry the person: the feet if standing, else the hips, else whatever is borne (7.1)."""
        borne = [contact for contact in self.contacts if contact.bears and contact.frequency and not contact.own]
        feet, hips = ("heel", "toes"), ("hips",)
        for kinds in (feet, hips) if self.standing else (hips, feet):
            if found := [contact for contact in borne if regions.kind(contact.region) in kinds]:
                return tuple(contact for contact in found if contact.target == found[0].target)
        return tuple(borne[:1])

    @cached_property
    def lying(self) -> bool:
        return bool(np.hypot(*self.angles[0, :2]) > LYING)

    @cached_property
    def carrier(self) -> str:
        """The noun that carries the person."""
        return self.supports[0].target if self.supports else FLOOR

    @property
    def busy(self) -> set[str]:
        """The sides whose hands are at work."""
        return {grip.side for grip in self.grips}

    @property
    def works_at_something(self) -> bool:
        """Whether a hand is at work on a thing that stands, as against one that is held."""
        return any(not self.hold(grip.noun) for grip in self.grips)

    def hold(self, noun: str) -> Hold | None:
        return next((hold for hold in self.holds if hold.noun == noun), None)

    def bearing(self, noun: str) -> Bearing | None:
        return next((bearing for bearing in self.bearings if bearing.noun == noun), None)

    def mirrored(self) -> Posture:
        return replace(
            self,
            angles=self.angles[joints.MIRRORED] * MIRROR,
            concentrations=self.concentrations[joints.MIRRORED],
            measured=self.measured[joints.MIRRORED],
            lengths=self.lengths[:, joints.MIRRORED],
            gaze=self.gaze * FLIP,
            contacts=tuple(contact.mirrored() for contact in self.contacts),
            bearings=tuple(replace(each, origin=each.origin * FLIP, heading=-each.heading) for each in self.bearings),
            grips=tuple(grip.mirrored() for grip in self.grips),
            holds=tuple(hold.mirrored() for hold in self.holds),
        )

    def sampled(self, rng: np.random.Generator) -> Posture:
        """This posture about a pose drawn from its distributions (7.3)."""
        concentrations = np.maximum(self.concentrations, (TAKE_SPREAD * COMPLIANCE) ** -2.0)
        return replace(self, angles=rng.vonmises(self.angles, concentrations))

    def limited_to(self, present: Collection[str]) -> Posture:
        """Without the contacts of regions that a body lacks, such as the waist of a rig with one spine bone."""
        kept = (c for c in self.contacts if c.region in present and (not c.own or c.target in present))
        return replace(self, contacts=tuple(kept))

    def renamed(self, old: str, new: str) -> Posture:
        """The same posture on another kind of object."""

        def name(noun: str) -> str:
            return new if noun == old else noun

        return replace(
            self,
            contacts=tuple(c if c.own else replace(c, target=name(c.target)) for c in self.contacts),
            bearings=tuple(replace(b, noun=name(b.noun), parent=name(b.parent)) for b in self.bearings),
            grips=tuple(replace(grip, noun=name(grip.noun), tool=name(grip.tool)) for grip in self.grips),
            holds=tuple(replace(hold, noun=name(hold.noun)) for hold in self.holds),
            watched=name(self.watched),
        )


def length_shares(lengths: Floats) -> Floats:
    """Bone lengths (..., J) over the total of the limbs', which nearly every track has."""
    shares: Floats = lengths / lengths[..., LIMB_BONES].sum(axis=-1, keepdims=True)
    return shares


def bone_lengths(skeleton: Skeleton) -> Floats:
    """(J,): each joint from its parent."""
    lengths: Floats = np.linalg.norm(skeleton.offsets, axis=1)
    return lengths
