"""What takes two: handing something over, and shaking hands."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from scipy.interpolate import CubicSpline

from ..arrays import Floats, cross, unit
from ..body import joints
from ..body.arms import chain_of
from ..body.limits import MIRROR, both_sides
from ..body.motion import Motion
from ..errors import PiGraphError
from ..geometry.scenery import UP
from ..geometry.transforms import upright
from ..gestures.places import arm_length
from ..language.itinerary import Deed, Shift
from ..locomotion.behaviours import WALK
from ..locomotion.clip import FPS
from ..locomotion.joining import continuous
from ..locomotion.stance import Stance
from ..manipulation.arms import STRETCHED
from ..manipulation.paths import eased, shifted
from ..manipulation.timeline import Contact
from ..story.arriving import facing
from ..story.blocking import Mark
from ..story.casting import Carried
from .company import Company, Look, Player, Timing
from .grips import Holds, gripped, moved
from .handling import Hands
from .holds import WORLD, Hold, chest_frames
from .items import Holder, Item
from .moving import face, go, stand_up, step_out
from .offering import Offer
from .stooping import leaning

APART, FURTHEST = 0.8, 0.94  # of both arms' lengths together, between the chests: at best, and at most
SQUARE, BEFORE = np.radians([20, 88])  # off the other, past which one turns; and for someone seated, gets up
BELOW, UNDER_THE_CHIN = 0.5, 0.15  # arm lengths under the shoulders at which hands meet; and under the lower, at least
BESIDE = 0.06  # m by which two hands take a thing short of the two that hold it
OFFERING, CLOSING, SHARED = 0.95, 0.35, 0.2  # s: out or back, the last of the way, and while both hold on
SHINS = 0.3  # m from the legs of someone who sits
AT_EASE = 0.4  # m that one of them steps back afterwards
ELBOW = np.array([0.7, 0.2, -1.0])  # a left one, in the chest's frame
PUMPS, PUMP = (0.025, -0.02, 0.018, -0.012, 0.0), 0.2  # m up and down, and s for each
DROOP, PALMS = np.radians(24), 0.004  # of the fingers in a handshake, and m between the palms' hollows
CLASPED = {"thumb_01": (-6, 14, -10), "thumb_02": (4, 14, 0), "index": (0, 22, 0), "middle": (0, 28, 0)}
CLASPED |= {"ring": (0, 32, 0), "pinky": (0, 34, 0)}


def hand_over(company: Company, giver: Hands, taker: Hands, item: Item, comes: Player) -> Timing:
    """`comes` is the one who goes to the other."""
    held = giver.have(item)
    giver.end()
    company.until(giver.now - round(FPS), taker.player)
    taker.free(len(held.grips))
    taker.end()
    one, other = giver.player, taker.player
    first, point = _meet(company, comes, other if comes is one else one)
    offer = Offer(company, one, other, held)
    at = offer.easiest(point)
    theirs, own = offer.taking(at), {side: moved(grip, at) for side, grip in held.grips.items()}
    taken, towards = gripped(item, at, theirs), unit((_chest(other) - _chest(one)) * (1, 1, 0))
    if len(own) > 1:  # it slides on into their grip, once the giver's hands are off
        theirs = {side: moved(contact, upright(BESIDE * towards, 0.0)) for side, contact in theirs.items()}
    bows = [_bow(player, each) for player, each in ((one, own), (other, theirs))]
    step = upright(_shortfall(one, bows[0], own) + _shortfall(other, bows[1], theirs), 0.0)
    theirs, own = ({side: moved(contact, step) for side, contact in each.items()} for each in (theirs, own))
    one.move(_holds(own), first, OFFERING)
    other.move(_holds(theirs, off=True), first + round(CLOSING * FPS), OFFERING)
    passed = other.move(_holds(theirs), first, CLOSING) + round(SHARED * FPS / 2)
    one.has([each for each in one.held if each is not held])
    other.has([*other.held, taken])
    for each in (each for each in company.items.values() if item.name in (each.name, each.inside)):
        meant = np.linalg.inv(taken.grips[taken.side].frame) if each is item else None
        each.passes(passed, Holder(other.name, f"hand_{taken.side}"), meant)
    off = one.move(_holds(own, off=True), passed + round(SHARED * FPS / 2), CLOSING)
    last = max(
        one.move(dict.fromkeys(own, Hold()), off, OFFERING), other.move(other.fitting.carrying(taken), off, OFFERING)
    )
    for player, bow in zip((one, other), bows, strict=True):
        _lean(player, bow, last)
    return _timed(company, one, other, Timing(first, passed, last))


def shake_hands(company: Company, hands: Hands, others: Hands) -> Timing:
    company.until(hands.now - round(FPS), others.player)
    for each in (hands, others):
        each.free(1, "r")
        each.end()
    one, other = hands.player, others.player
    first, point = _meet(company, one, other)
    height = last = first
    way = unit(np.append(other.reel.stance.place - one.reel.stance.place, 0))
    for player, ahead in ((one, way), (other, -way)):
        hand, frame = player.fitting.place.hand("r"), np.eye(4)
        shape, inwards = both_sides(CLASPED)[player.fitting.place.hand("l").fingers] * MIRROR, cross(UP, ahead)
        back = -(np.cos(DROOP) * ahead - np.sin(DROOP) * UP)
        frame[:3, :3] = np.column_stack([inwards, cross(back, inwards), back])
        frame[:3, 3] = point - PALMS * inwards - frame[:3, :3] @ hand.anchor(shape, np.zeros(6, bool))
        clasp = {"r": Contact(frame, shape, 0.2 * shape, -0.07 * ahead - 0.02 * inwards)}
        player.move(_holds(clasp, off=True), first, OFFERING * 0.8)
        height = player.move(_holds(clasp), first, CLOSING)
        for rise in PUMPS:
            player.move(_holds({"r": clasp["r"]._replace(frame=shifted(frame, rise * UP))}), first, PUMP)
        player.move(_holds(clasp, off=True), first, CLOSING)
        last = player.move({"r": Hold()}, first, OFFERING * 0.8)
        _lean(player, _bow(player, clasp), last)
    return _timed(company, one, other, Timing(first, height + round(2.5 * PUMP * FPS), last))


def _timed(company: Company, one: Player, other: Player, timing: Timing) -> Timing:
    for player, partner in ((one, other), (other, one)):
        player.looks.append(Look(timing.first, timing.last, Carried(partner.name, "head")))
    company.until(timing.last, one, other)
    for player in [each for each in (one, other) if each.upright and not (each.rest or each.reel.pose)][:1]:
        following = company.next_of(player)
        if following is None or following is not company.coming[0]:
            company.play(player, Mark(Deed(WALK, by=Shift(-AT_EASE))))
    return timing


def _meet(company: Company, comes: Player, stays: Player) -> tuple[int, Floats]:
    """Face to face and within reach. Says when, and where their hands then meet."""
    if not stays.present or stays is comes:
        raise PiGraphError(f"{stays.name} is not there to meet.")
    span = arm_length(comes.character) + arm_length(stays.character)
    for player in (each for each in (comes, stays) if each.rest):
        step_out(company, player)

    def gap() -> float:
        return float(np.linalg.norm(_chest(comes)[:2] - _chest(stays)[:2])) / span

    def met() -> bool:
        pairs = (comes, stays), (stays, comes)
        return gap() < (FURTHEST if comes.upright and stays.upright else 1) and all(
            a.upright or abs(a.bearing(b.reel.stance.place)) < BEFORE for a, b in pairs
        )

    for goer, host in ((comes, stays), (stays, comes)):
        if not met() and (goals := _before(company, goer, host, APART * span)):
            company.imply(f"{goer.name} goes to {host.name}")
            go(company, goer, goals)
    if gap() > 1.4 * FURTHEST:
        raise PiGraphError(f"{comes.name} and {stays.name} cannot get within reach of each other.")
    arrival = max(comes.now, stays.now)
    for player, other in ((stays, comes), (comes, stays)):
        company.until(arrival - round(1.5 * FPS), player)
        if player.upright:
            stand_up(company, player)
            face(company, player, other.reel.stance.place, SQUARE)
    company.until(first := max(comes.now, stays.now), comes, stays)
    chests = _chest(comes), _chest(stays)
    share = arm_length(comes.character) / span
    spare = max(1.1 - float(np.linalg.norm(chests[1] - chests[0]) / span) ** 2, 0) ** 0.5
    point = chests[0] + share * (chests[1] - chests[0]) - min(BELOW, spare) * span / 2 * UP
    return first, np.append(point[:2], min(point[2], min(chests[0][2], chests[1][2]) - UNDER_THE_CHIN * span / 2))


def _before(company: Company, goer: Player, host: Player, gap: float) -> list[Stance]:
    """For someone who sits, in front; or at their side, if a table is in front."""
    chest, heading = _chest(host)[:2], host.reel.stance.heading
    company.until(host.now, goer)
    where = company.acting(goer, Mark(Deed())).plan, goer.reel.stance.place, company.taken(goer, but=host), gap
    fronts = [np.nan] if host.upright else [heading + turn * BEFORE for turn in (0, 0.8, -0.8)]
    goals = [goal for front in fronts for goal in facing(Stance(chest, front), *where)]
    legs = host.reel.last.joints(host.character.skeleton)[0][0, joints.named("calf", "foot", "ball"), :2]

    def fits(place: Floats) -> bool:
        near = np.linalg.norm(legs - place, axis=1).min() > SHINS and np.linalg.norm(place - chest) < gap / APART
        return bool(near and abs(host.bearing(place)) < BEFORE - SQUARE / 4)

    goals = [goal for goal in goals if host.upright or fits(goal.place)]
    return sorted(goals, key=lambda goal: round(4 * abs(float(np.linalg.norm(goal.place - chest)) / gap - 1)))[:3]


def _bow(player: Player, contacts: Mapping[str, Contact]) -> Motion:
    """From their last frame down to the least bow that reaches these. Someone in a pose stays in it."""
    if player.reel.pose:
        return player.reel.last
    return leaning(player.character, player.reel.last, {side: each.frame[:3, 3] for side, each in contacts.items()})


def _lean(player: Player, bow: Motion, last: int) -> None:
    """Down, and up again by that frame."""
    if len(bow) > 1:
        frames = np.arange(last - player.now + 1)
        shares = eased(np.minimum(frames, frames[::-1]) / (OFFERING * FPS))
        root, rotations = (
            CubicSpline(np.linspace(0, 1, len(bow)), each)(shares) for each in (bow.root, continuous(bow.rotations))
        )
        player.reel.add(Motion(root, unit(rotations), FPS))


def _shortfall(player: Player, bow: Motion, contacts: Mapping[str, Contact]) -> Floats:
    """(3,): how much nearer these would have to be, for them to bow no further."""
    positions = bow.joints(player.character.skeleton)[0][-1]
    lines = [positions[chain_of(side)[0]] - contact.frame[:3, 3] for side, contact in contacts.items()]
    line = max(lines, key=lambda each: float(np.linalg.norm(each)))
    return unit(line) * max(float(np.linalg.norm(line)) - STRETCHED * arm_length(player.character), 0)


def _chest(player: Player) -> Floats:
    return np.asarray(chest_frames(player.reel.last.joints(player.character.skeleton))[0, :3, 3])


def _holds(contacts: Mapping[str, Contact], off: bool = False) -> Holds:
    """At these places of the world, or open and a little way off them."""
    return {
        side: Hold(
            WORLD, shifted(c.frame, off * c.away), c.loose if off else c.shape, ELBOW * (1 if side == "l" else -1, 1, 1)
        )
        for side, c in contacts.items()
    }
