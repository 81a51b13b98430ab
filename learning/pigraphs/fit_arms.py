"""Lays each arm where the posture has it, on the furniture or on the body.

The rest of the body is still by now, so an arm meets its true skin rather than its probes.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from ..body import joints, regions
from ..body.pose import Posed
from ..body.skeleton import DOWN
from ..geometry.room import Part, Placed
from .arm import Arm, skin_of
from .armrests import is_free, offered_rest, parted, was_on_a_rest
from .fit_body import Fit
from .fit_fingers import lower_fingers
from .fit_grips import fit_grips
from .fit_props import learned_transform
from .gaze import point_on, turn_head
from .handling import LAP
from .marks import Mark, mark_beneath, mark_in_lap, mark_of, shoulder_rests
from .posture import Contact, Posture
from .rests import wanted
from .setting import Setting
from .solve_arm import HANGING, solve_arm

GOOD_ENOUGH = 22.0  # a cost below which no other rest is tried
SECOND_CHOICE = 6.0  # the cost of resting elsewhere than the posture does
ADRIFT = 30.0  # and of an arm left in the air that should have rested


class Laid(NamedTuple):
    arm: Arm
    posed: Posed
    cost: float
    made: tuple[Contact, ...]
    offered: bool  # it lies on something that the posture did not know of


def fit_arms(
    fit: Fit, posture: Posture, setting: Setting, props: Mapping[str, Part], roving: Collection[str] = ()
) -> tuple[Fit, Setting]:
    """The hands that work, and then those that rest. `props` are the models of what is held; they join the setting.

    The arms of the `roving` sides leave the lap for an armrest or a table, if one is within their reach.
    """
    fit, setting = _take_up(fit, posture, setting, props)
    contacts = wanted(posture, setting, "forearm", "hand")
    still = ~regions.named(*regions.ARM)
    free = [side for side in joints.SIDES if is_free(side, posture, setting)]
    roving, gone = [side for side in free if side in roving or was_on_a_rest(side, posture)], list[str]()
    for side in sorted(
        joints.SIDES, key=lambda s: (s not in posture.busy, s not in roving, _turn(s, posture, contacts))
    ):
        arm = Arm(side, parted(posture, side, gone), setting, *skin_of(fit.posed, still))
        arm = replace(arm, leaning=shoulder_rests(arm, fit.posed, fit.made))
        if side in posture.busy:
            posed, cost, setting, missed = fit_grips(arm, fit.posed, props)
            fit = fit._replace(posed=posed, cost=fit.cost + cost, missed=fit.missed + missed)
        else:
            own = [c for c in wanted(arm.posture, setting, "forearm", "hand") if c.region.endswith(side)]
            own = [contact for contact in own if not contact.own or still[regions.INDEX[contact.target]]]
            laid = _fit_arm(arm, fit.posed, own, side in free, side in roving)
            gone += [side] * laid.offered
            lost = tuple(contact for contact in own if contact not in laid.made and not laid.offered)
            posed = lower_fingers(laid.arm, laid.posed, laid.made)
            fit = Fit(posed, fit.cost + laid.cost, fit.made + laid.made, fit.lost + lost, fit.missed)
        still = still | regions.named(*regions.ARM, side=side)
    return fit, setting


def _turn(side: str, posture: Posture, contacts: list[Contact]) -> tuple[bool, bool, bool, float]:
    """Sorts the arms: a pen comes after its pad, and an arm after the one that it lies on or before."""
    on_the_other = [c for c in contacts if c.region.endswith(side) and c.own and regions.kind(c.target) in regions.ARM]
    with_a_tool = any(grip.tool for grip in posture.grips if grip.side == side)
    raised = -posture.angles[joints.INDEX[f"upperarm_{side}"], 0] * posture.standing
    lies = any(contact.bears for contact in on_the_other) and not posture.standing
    return side not in posture.busy, with_a_tool or lies, bool(on_the_other), float(raised) * bool(on_the_other)


def _take_up(fit: Fit, posture: Posture, setting: Setting, props: Mapping[str, Part]) -> tuple[Fit, Setting]:
    """Puts down what lies on the lap, and turns the head to where a watched prop is going to be."""
    for hold in posture.holds:
        if hold.kind == LAP or hold.noun == posture.watched:
            thing = Placed(props[hold.noun], learned_transform(fit.posed, props[hold.noun], hold, posture))
            if hold.noun == posture.watched:
                fit = fit._replace(posed=turn_head(fit.posed, posture, setting, point_on(thing, fit.posed, posture)))
            setting = setting.holding(hold.noun, thing, 0) if hold.kind == LAP else setting
    return fit, setting


def _fit_arm(arm: Arm, posed: Posed, contacts: list[Contact], free: bool, roving: bool) -> Laid:
    """The first choice of rests that comes out well, else the best. A free arm also tries what is offered."""
    offer = (found for _ in range(free) if (found := offered_rest(arm, posed)))
    offered = ((other, marks, 0.0) for other, marks in offer)
    own = ((arm, marks, penalty) for marks, penalty in _choices(arm, posed, contacts))
    tried = []
    for choice, marks, penalty in chain(offered, own) if roving else chain(islice(own, 1), offered, own):
        solved, cost, made = solve_arm(choice, posed, marks)
        tried.append(Laid(choice, solved, cost + penalty + ADRIFT * bool(marks and not made), made, choice is not arm))
        if tried[-1].cost < GOOD_ENOUGH:
            break
    return min(tried, key=lambda laid: laid.cost)


def _choices(arm: Arm, posed: Posed, contacts: list[Contact]) -> Iterator[tuple[list[Mark], float]]:
    """The posture's own rests; then fewer of them; then the lap, or whatever is under the hand. Each with its cost."""
    marks = [mark for contact in contacts if (mark := mark_of(arm, posed, contact))]
    hand = [mark for mark in marks if regions.kind(mark.contact.region) == "hand"][:1]
    hangs = arm.posture.standing and posed.turns[joints.INDEX[f"lowerarm_{arm.side}"]] @ DOWN @ DOWN > HANGING
    free = hangs or not (contacts or arm.posture.noisy)  # it hangs, or was seen to be held in the air
    if arm.posture.noisy:  # which of several near things a noisy arm lay on cannot be told; the hand decides
        marks = [] if hangs else hand
    if marks or free:
        yield marks, 0.0
    if 0 < len(hand) < len(marks):
        yield hand, SECOND_CHOICE / 2
    if not free and not arm.posture.standing and (mark := mark_in_lap(arm, posed) or mark_beneath(arm, posed)):
        yield [mark], SECOND_CHOICE
    if marks or not free:
        yield [], SECOND_CHOICE if arm.posture.standing else ADRIFT
