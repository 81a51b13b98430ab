"""The poses of a scene, found before anyone moves, since they may add furniture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, unit
from ..beat import Action
from ..body.joints import INDEX
from ..errors import PiGraphError
from ..geometry.room import FLOOR, Placed
from ..language.itinerary import Deed
from ..locomotion.floor_plan import plan_of
from ..locomotion.stance import Stance, stance_of
from ..pigraphs.choices import in_use, serving
from ..pigraphs.spots import middle_of
from ..progress import Progress, Steps
from ..screenplay import script
from ..screenplay.script import ScriptBeat, noun_of
from ..settling.ways import ways_into
from ..story.blocking import EASY, Blocking, Mark
from ..story.casting import Actor, as_a_part
from ..take import Performance
from .company import Company, Player
from .handling import AT_A_THING
from .places import seconds_to

POSTURES = ("sit", "lie", "lean")
IN_HAND = ("read", "use", script.LOOK)  # done with a thing that can be lifted, these are holds and no poses
PLAYED: tuple[str, ...] = (
    *AT_A_THING,
    script.DRINK,
    script.CALL,
    script.HANG_UP,
    script.GIVE,
    script.SHAKE_HANDS,
    "grasp",
    "stand",
)
PLAYED += (script.ENTER, script.EXIT, script.STAND_UP, script.TURN, script.WAIT, script.SAY, script.LOOK)
SLUMPED = np.radians(22)  # of a trunk, forwards or back
FROM_THE_SEAT = 1.3  # m to a thing that is worked without getting up
OPENING = "opening"  # in place of a beat's id, with a name: the seat that someone first gets up from


def is_going(company: Company, beat: ScriptBeat) -> bool:
    return beat.verb in (*company.graph.gaits, "walk", "run", "sneak") or (bool(beat.by) and beat.verb != script.TURN)


def is_in_hand(company: Company, beat: ScriptBeat) -> bool:
    item = company.items.get(beat.object)
    return beat.verb in IN_HAND and item is not None and item.can_be() and item.noun != "laptop"


def is_pose(company: Company, beat: ScriptBeat) -> bool:
    return not (beat.verb in PLAYED or beat.gesture or is_going(company, beat) or is_in_hand(company, beat))


@dataclass(eq=False)
class Posing(Blocking):
    current: dict[str, Performance] = field(default_factory=dict)  # by actor: the pose that they are in

    opening: bool = False  # the pose is one that the scene opens on, and so need not be easy to get into

    busy: bool = False  # they will take something in hand as they sit, and so should sit up

    def effort(self, pose: Performance, seat: Performance | None) -> float:
        trunk = pose.motion.joints(pose.character.skeleton)[0][0, INDEX["neck_01"]] - pose.motion.root[0]
        slumps = self.busy and not pose.beat.manner and unit(trunk)[2] < np.cos(SLUMPED)
        if self.opening and ways_into(pose.character, pose.motion, self.room.having(*pose.added)):
            return EASY * slumps
        return super().effort(pose, seat) + EASY * slumps

    def others(self, actor: Actor, number: int) -> list[Placed]:
        return [as_a_part(name, p.character, p.motion) for name, p in self.current.items() if name != actor.name]


def find_poses(company: Company, beats: Sequence[ScriptBeat], posing: Posing) -> Steps[None]:
    """A pose that cannot be found is a doubt of its beat."""
    whereabouts = dict.fromkeys(company.players, company.setting.entrance.inside)
    for number, beat in enumerate(beats):
        company.beat, company.coming, player = beat, beats[number + 1 :], company.players[beat.actor]
        rises = beat.verb == script.STAND_UP and player.present and not _has_moved(company, beats[:number], player)
        if rises or is_pose(company, beat):
            yield Progress(number / len(beats), f"Placing {beat.actor}: {beat.verb}")
            posing.opening = rises or (player.present and all(each.actor != beat.actor for each in beats[:number]))
            posing.busy = beat.verb == "sit" and _handles_next(company, player)
            try:
                mark = _mark(company, posing, player, whereabouts[beat.actor], rises)
            except PiGraphError as error:
                company.doubt(str(error))
                continue
            assert mark.pose
            company.poses[f"{OPENING} {beat.actor}" if rises else beat.id] = mark
            posing.current[beat.actor], whereabouts[beat.actor] = mark.pose, stance_of(mark.pose.motion)
        if beat.verb in (script.STAND_UP, script.EXIT) or is_going(company, beat):
            posing.current.pop(beat.actor, None)
        if beat.object in company.setting.names and (is_going(company, beat) or beat.verb in AT_A_THING):
            place = middle_of(company.thing(beat.object))[:2]
            whereabouts[beat.actor] = whereabouts[beat.actor]._replace(place=place)


def _handles_next(company: Company, player: Player) -> bool:
    own = (beat for beat in company.coming if player.name in (beat.actor, beat.second) and beat.verb != script.LOOK)
    following = next((beat for beat in own if not (beat.speech or beat.gesture)), None)
    return following is not None and following.verb in (*AT_A_THING, script.DRINK, script.GIVE, script.CALL)


def _has_moved(company: Company, earlier: Sequence[ScriptBeat], player: Player) -> bool:
    own = [beat for beat in earlier if beat.actor == player.name]
    return any(is_pose(company, beat) or is_going(company, beat) or beat.verb == script.STAND_UP for beat in own)


def _mark(company: Company, posing: Posing, player: Player, here: Stance, opening: bool) -> Mark:
    beat, seat = company.beat, posing.current.get(player.name)
    group = [replace(beat, verb="sit", object=_any_seat(company))] if opening else [beat]
    for later in () if opening else company.coming:  # "sits and types" is one pose
        if later.actor != beat.actor or not is_pose(company, later) or later.verb in POSTURES:
            break
        group.append(later)
    actions = [Action(each.verb, noun_of(each.object) or FLOOR) for each in group]
    if seat and set(actions) <= set(seat.beat.actions):
        return Mark(Deed(actions=tuple(actions)), seat)
    chosen = [_chosen(company, posing, player, here, each.object) for each in group]
    if seat and beat.verb not in POSTURES and np.linalg.norm(_place(company, beat, here) - here.place) < FROM_THE_SEAT:
        actions, chosen = (
            [*(each for each in seat.beat.actions if each.verb in POSTURES), *actions],
            [*seat.used, *chosen],
        )
    manner = tuple(dict.fromkeys(word for each in group for word in each.manner))
    deed, actor = Deed(actions=tuple(actions), manner=manner, source=beat.source), player.reel.actor
    asked = replace(actor.beat, seed=company.seed_of("pose"), chosen=tuple(filter(None, chosen)))
    stays = [Mark(Deed(actions=seat.beat.actions), seat)] if seat else []
    posing.marks[actor.name] = stays
    pinned = company.pinned.get(beat.id)
    actor = replace(actor, beat=asked, deeds=(*(mark.deed for mark in stays), deed))
    return posing.mark(actor, len(stays), None if pinned is None else pinned.place)


def _any_seat(company: Company) -> str:
    there = (
        noun for noun in ("chair", "armchair", "couch", "bed", "stool") if serving(noun, company.room, company.rng(""))
    )
    return next(there, "chair")


def _place(company: Company, beat: ScriptBeat, here: Stance) -> Floats:
    return middle_of(company.thing(beat.object))[:2] if beat.object in company.setting.names else here.place


def _chosen(company: Company, posing: Posing, player: Player, here: Stance, key: str) -> str:
    """The set's thing for the key; or if someone is on that, the free one that a cost map says is soonest got to."""
    name = company.setting.seats.get((player.name, key)) or company.setting.names.get(key, "")
    room = posing.room.having(*posing.others(player.reel.actor, 0))
    free = [thing for thing in serving(noun_of(key), room, company.rng("seats")) if not in_use(thing, room)]
    if len(free) < 2 or any(thing.part.name == name for thing in free):
        return name if name and (not free or len(free) > 1) else next((thing.part.name for thing in free), name)
    places, plan = np.array([middle_of(thing)[:2] for thing in free]), plan_of(posing.room, player.character)
    return free[int(seconds_to(plan, here, player, places, company.rng("costs")).argmin())].part.name
