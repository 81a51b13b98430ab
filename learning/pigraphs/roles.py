"""Which parts of the body an action takes up in a posture, and which objects it needs (section 7.1)."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from ..beat import Action
from ..body import regions
from ..geometry.room import FLOOR, PERSON
from .activation import GAZE
from .handling import LAP
from .pigraph import PiGraph
from .posture import Contact, Posture

SPURIOUS = 0.05  # the paper's tau: a link that is rarer is ignored
LEGS, TRUNK = "legs", "trunk"  # what may be claimed, beside the arms `l` and `r`
ONLY_LOOKS = 3  # the urgency of the gaze of an action that does nothing else


@dataclass(frozen=True, eq=False)
class Role:
    """One action as one posture showed it."""

    action: Action
    shown: Posture  # whole, under its own nouns
    own: Posture  # the same with only this action's contacts, grips and objects, under the action's noun
    pigraph: PiGraph
    cost: float = 0.0  # squared standard deviations: of another object, or of the other hand

    @cached_property
    def carries(self) -> bool:
        return bool(self.own.supports) and self.shown.carrier == self._shown_noun

    @cached_property
    def _shown_noun(self) -> str:
        nouns = [action.noun for action in self.pigraph.actions if action.verb == self.action.verb]
        return self.action.noun if self.action.noun in nouns else nouns[0]

    @cached_property
    def claims(self) -> frozenset[str]:
        """The parts of the body that no other action can have."""
        touches = [c.region for c in self.own.contacts if c.target == self.action.noun and not c.own]
        arms = self.own.busy | {region[-1] for region in touches if regions.kind(region) in ("hand", "forearm")}
        kinds = {regions.kind(region) for region in touches}
        trunk = kinds & {*regions.TRUNK, "upperarm"}
        return frozenset({*arms, *[TRUNK] * bool(trunk), *[LEGS] * bool(kinds & {"calf", "heel", "toes"})})

    @cached_property
    def things(self) -> set[str]:
        """The objects that it needs standing round the person."""
        return {bearing.noun for bearing in self.own.bearings if bearing.parent != PERSON}

    @property
    def urgency(self) -> int:
        """How much it needs the eyes."""
        if not self.own.watched or (self.claims and not self.own.grips):
            return 0
        return ONLY_LOOKS if not self.claims else 2 if self.own.holds else 1

    def mirrored(self, cost: float = 0.0) -> Role:
        return Role(self.action, self.shown.mirrored(), self.own.mirrored(), self.pigraph, self.cost + cost)


def role_in(posture: Posture, action: Action, pigraph: PiGraph) -> Role:
    noun, others = action.noun, {each.noun for each in pigraph.actions} - {action.noun}
    if posture.supports and posture.carrier == noun:
        return Role(action, posture, bare(posture, others), pigraph)
    family = {noun, *(grip.tool for grip in posture.grips if grip.noun == noun)}
    grips = tuple(grip for grip in posture.grips if grip.noun in family)
    watched = posture.watched if posture.watched not in others and not posture.noisy else ""
    if noun in pigraph.nouns and pigraph.nouns[noun][GAZE] >= SPURIOUS and (posture.noisy or not posture.bearing(noun)):
        watched = noun  # a scan's objects have no frames, so the paper's gaze links must tell
    things = with_parents(posture, {*family, watched}) - {posture.carrier}
    sides = {grip.side for grip in grips}
    own = replace(
        posture,
        contacts=tuple(c for c in posture.contacts if _meets(c, {noun}) or _props_up(c, sides)),
        bearings=tuple(bearing for bearing in posture.bearings if bearing.noun in things),
        grips=grips,
        holds=tuple(hold for hold in posture.holds if hold.noun in family),
        watched=watched,
    )
    return Role(action, posture, own, pigraph)


def one_handed(role: Role, side: str, cost: float) -> Role | None:
    """The same with only this hand, unless the other holds something up."""
    own = role.own
    if len(own.busy) < 2 or any(hold.kind != LAP and hold.noun == role.action.noun for hold in own.holds):
        return None
    if any(grip.tool and grip.side != side for grip in own.grips):
        return None
    contacts = tuple(c for c in own.contacts if regions.kind(c.region) not in regions.ARM or c.region[-1] == side)
    own = replace(own, grips=tuple(grip for grip in own.grips if grip.side == side), contacts=contacts)
    return replace(role, own=own, cost=role.cost + cost)


def bare(posture: Posture, nouns: Collection[str]) -> Posture:
    """The posture without what it does to these objects. A hand that is left with only a tool lets go of it."""
    gone = {*nouns, *(grip.tool for grip in posture.grips if grip.noun in nouns)} - {posture.carrier, FLOOR}
    if not gone:
        return posture
    return replace(
        posture,
        contacts=tuple(contact for contact in posture.contacts if not _meets(contact, gone)),
        bearings=tuple(bearing for bearing in posture.bearings if bearing.noun not in gone),
        grips=tuple(grip for grip in posture.grips if grip.noun not in gone),
        holds=tuple(hold for hold in posture.holds if hold.noun not in gone),
        watched="",
    )


def another(noun: str) -> str:
    """The name of a second object of one kind."""
    return f"other {noun}"


def kind_of(noun: str) -> str:
    return noun.removeprefix("other ")


def with_parents(posture: Posture, nouns: Collection[str]) -> set[str]:
    return {each for noun in nouns for each in chain(posture, noun)}


def chain(posture: Posture, noun: str) -> list[str]:
    """An object, and what it stands on, down to the floor."""
    found: list[str] = []
    while noun and noun not in (FLOOR, PERSON, *found):
        found.append(noun)
        noun = bearing.parent if (bearing := posture.bearing(noun)) else FLOOR
    return found


def needs(posture: Posture, named: Collection[str], present: Collection[str] = ()) -> list[str]:
    """The objects that stand round the person: the carrier, what is touched, then what is looked at.

    Each comes after its parent, unless it is `present` already and so has one.
    """
    touched = [grip.noun for grip in posture.grips] + [c.target for c in posture.contacts if _meets(c, named)]
    wanted = [posture.carrier, *touched, *sorted(set(named) - {posture.watched}), posture.watched]
    chains = [chain(posture, noun)[: 1 if noun in present else None] for noun in wanted if not posture.hold(noun)]
    return list(dict.fromkeys(noun for each in chains for noun in reversed(each)))


def _meets(contact: Contact, nouns: Collection[str]) -> bool:
    return not contact.own and contact.target in nouns


def _props_up(contact: Contact, sides: Collection[str]) -> bool:
    return regions.kind(contact.region) == "forearm" and contact.region[-1] in sides
