"""Speech, looks and gestures, and the attention of those who are by."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..errors import PiGraphError
from ..language.itinerary import DIRECTIONS, Deed, Gesture
from ..locomotion.clip import FPS
from ..screenplay.script import ScriptBeat
from ..settling.poses import key_of, lies
from ..story.blocking import Mark
from ..story.casting import Carried
from ..story.signing import AT_SOMEONE
from .company import NECK, Company, Look, Player, Sight, Timing
from .handling import AT_A_THING, Hands
from .moving import face, turn
from .places import in_reach

TALK = "talk"
SPEAKER, LISTENER, LOOKER = np.radians([55, 75, 60])  # to the side, past which each turns
WORTH_TURNING, WORTH_LEAVING = 1.2, 4.0  # s of speech for which one turns round, and leaves one's work to do so
AWAY, CRANING = np.radians([100, 78])  # past which a busy speaker turns half round, and a sitter does not watch
PHRASE, REST, AROUND = (1.6, 3.6), (0.5, 2.2), 1.1  # s of beats, between them, and for the hand to rise and drop
NOTICING, LINGERING, LOOK = 0.25, 0.6, 1.8  # s before a listener looks, for which a look outlasts its cause, and of one


def speak(company: Company, player: Player, to: Player | None, first: int, seconds: float) -> Timing:
    if to:
        _turn(company, player, to, SPEAKER, seconds, first)
    last, rng = first + round(seconds * FPS), company.rng("phrases")
    for other in company.others(player):
        _turn(company, other, player, LISTENER, seconds, first + round(NOTICING * FPS))
    watch(company, player, first, last)
    if to:
        player.looks.append(Look(first, last + round(LINGERING * FPS), Carried(to.name, "head")))
    height = min(max(player.now, first) + round(AROUND * FPS), (first + 3 * last) // 4)
    skeleton = player.character.skeleton
    able = player.free and TALK in company.schemas and not lies(skeleton, key_of(skeleton, player.reel.last))
    while able and (left := (last - player.now) / FPS - AROUND) > PHRASE[0] / 2:
        hand = {"l": "left", "r": "right"}[player.free[0]]
        company.play(player, Mark(Deed(gestures=(Gesture(TALK, hand=hand, seconds=min(rng.uniform(*PHRASE), left)),))))
        company.until(min(player.now + round(rng.uniform(*REST) * FPS), last), player)
    company.until(last, player)
    return Timing(first, height, last)


def addressee(company: Company, beat: ScriptBeat, earlier: list[str]) -> Player | None:
    """Whoever is named; else, unless it is into a phone, whoever did something last, or the nearest."""
    player = company.players[beat.actor]
    others = company.others(player)
    if player.calls:
        return None
    others.sort(key=lambda other: float(np.linalg.norm(other.reel.stance.place - player.reel.stance.place)))
    names = [beat.object, *reversed(earlier), *(other.name for other in others)]
    return next((company.players[name] for name in names if company.players.get(name) in others), None)


def watch(company: Company, player: Player, first: int, last: int) -> None:
    """The others look at them, or towards their voice."""
    sight: Sight = Carried(player.name, "head") if player.present or player.now > first else company.doorway
    for other in company.others(player):
        if not other.calls:
            span = first + round(NOTICING * FPS), last + round(LINGERING * FPS)
            other.looks.append(Look(*span, sight, NECK if other.upright else CRANING))


def _turn(company: Company, player: Player, other: Player, most: float, seconds: float, frame: int) -> None:
    """Unless they sit, or are in the middle of something."""
    following = company.next_of(player)
    keys = (following.object, following.second) if following and following.verb in AT_A_THING else ()
    points = [company.items[key].middle for key in keys if key in company.items and not company.items[key].holder]
    busy = bool(points) and bool(in_reach(player, np.array(points)).any())
    if player.rest:
        return
    if player.upright and seconds > (WORTH_LEAVING if busy or player.reel.pose else WORTH_TURNING):
        company.until(frame, player)
        face(company, player, other.reel.stance.place, most)
    elif busy and player.upright and most == SPEAKER and abs(bearing := player.bearing(other.reel.stance.place)) > AWAY:
        company.until(frame, player)
        turn(company, player, bearing - np.sign(bearing) * SPEAKER)


def look(company: Company, player: Player, key: str, seconds: float | None) -> Timing:
    sight, first = company.sight(key), player.now
    own = isinstance(sight, Carried) and sight.actor == player.name
    if player.upright and not own:
        face(company, player, company.point(sight), NECK if player.reel.pose else LOOKER)
    elif not own and abs(player.bearing(company.point(sight))) > NECK:
        company.doubt(f"It is behind {player.name}, who would have to get up to see it.")
    last = player.now + round(FPS * (seconds or LOOK))
    player.looks.append(Look(first, last + round(LINGERING * FPS), sight))
    company.until(last, player)
    return Timing(first, last - round(FPS * min(seconds or LOOK, LOOK) / 3), last)


def gesture(company: Company, hands: Hands, asked: Gesture, seconds: float | None) -> Timing:
    """What is in the way of it is set down first."""
    player = hands.player
    asked = replace(asked, seconds=seconds or asked.seconds)
    sights = {key: company.sight(key) for key in asked.targets if key not in DIRECTIONS}
    if sights and player.upright:
        face(company, player, company.point(next(iter(sights.values()))), AT_SOMEONE)
    for _ in range(3):
        count, notes = len(player.reel.layers), len(player.reel.notes)
        company.play(player, Mark(Deed(gestures=(asked,)), sights=sights))
        if made := [layer for layer in player.reel.layers[count:] if layer.schema.name != "look"]:
            watch(company, player, made[0].first, made[-1].last)
            return Timing(made[0].first, None, made[-1].last)
        if not player.held:
            break
        del player.reel.notes[notes:]
        hands.free(len(player.free) + 1)
        hands.end()
    raise PiGraphError(f"{player.name} has no hand free for {asked.name!r}.")
