"""A scene's beats in turn, each when the one before has had its moment."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from ..arrays import Bools, Floats
from ..beat import Beat
from ..body.character import Character
from ..catalog.library import Catalog
from ..coverage.shots import Moment
from ..errors import PiGraphError
from ..geometry.room import Room
from ..geometry.walls import with_walls_facing_in
from ..gestures.library import gestures_of
from ..locomotion.clip import FPS
from ..locomotion.stance import Stance, stance_of
from ..manipulation.timeline import BlockedError
from ..model import Model
from ..progress import Progress, Steps, within
from ..screenplay import script
from ..screenplay.script import ScriptBeat, ScriptScene
from ..sets.setting import Setting
from ..starter import gaits_of
from ..story.casting import Actor
from ..story.cutting import DOUBTFUL
from ..story.reel import Reel
from ..take import Take
from .company import Company, Player, Timing
from .handling import AT_A_THING, Hands
from .joining import performed, take_of
from .opening import HANDLED, items_of, open_scene, take_tools
from .playing import HELD, Playing
from .posing import Posing, find_poses, is_going

POSED, PLAYED, JOINED = 0.2, 0.75, 0.85  # shares of the work
OPENING, CLOSING, BREATH = 0.5, 1.2, 0.25  # s before the first beat, after the last, and after a speech
OVERLAP, SEEN = 0.6, 0.5  # s of someone's beat that the next person's may share, and that are left after its height
LEFT_IN = 0.015  # m of depth, beyond what flesh gives, from which a beat is flagged
EARLY = 3  # of someone's beats, within which a tool is in their hand from the start
KINDS = {script.ENTER: "entrance", script.EXIT: "exit", script.LOOK: "look", script.SAY: "speech", script.TURN: "look"}


@dataclass(frozen=True, eq=False)
class Directed:
    """Frames are the Take's."""

    take: Take
    room: Room  # as the scene opens, with all furniture
    moments: tuple[Moment, ...]  # one for each beat
    hidden: Mapping[str, Bools]  # by actor or by part
    places: Mapping[str, Stance]  # by beat: where it leaves its actor
    doubts: Mapping[str, Sequence[str]]  # by beat
    implied: Mapping[str, Sequence[str]]
    failed: frozenset[str]  # the beats that are not shown at all


def directing(
    scene: ScriptScene,
    setting: Setting,
    characters: Mapping[str, Character],
    model: Model | None,
    catalog: Catalog,
    seed: int,
    fps: float,
    pinned: Mapping[str, Stance] | None = None,
    key_poses: bool = False,
) -> Steps[Directed]:
    """A beat that cannot be played does not stop the scene: its actor waits, and its doubt says why.

    With `key_poses`, people are only eased out of things round the beats' heights.
    """
    room, items = with_walls_facing_in(setting.room), items_of(scene, setting)
    company = Company(setting, room, gaits_of(model), gestures_of(model), seed, items, pinned=pinned or {})
    for number, role in enumerate(scene.cast):
        own = Beat(role.name, role.name, (), seed + number, left_handed=role.left_handed)
        company.players[role.name] = Player(Reel(Actor(own, characters[role.name], ()), []), role.present)
    posing = Posing(room, model, catalog)
    yield from within(find_poses(company, scene.beats, posing), 0, POSED)
    names = {item.name for item in items.values()}
    company.room = replace(room, things=tuple(thing for thing in posing.room.things if thing.part.name not in names))
    wings = dict(zip(company.players, cycle(setting.entrance.wings), strict=False))
    open_scene(company, scene, wings)
    _early_tools(company, scene.beats)
    playing = Playing(company, wings, {name: Hands(company, player) for name, player in company.players.items()})
    timings, partners, places, failed = list[Timing](), list[tuple[str, str]](), dict[str, Stance](), set[str]()
    for number, beat in enumerate(scene.beats):
        yield Progress(POSED + (PLAYED - POSED) * number / len(scene.beats), f"{beat.actor}: {beat.verb}")
        company.played, company.beat, company.coming = scene.beats[:number], beat, scene.beats[number + 1 :]
        timing, done = _played(playing, beat, _cue(scene.beats[: number + 1], timings))
        player = company.players[beat.actor]
        hearer = next((other.name for other in company.others(player)), "")
        unseen = beat.speech and not player.present
        timings.append(timing)
        partners.append((hearer, "") if unseen else (beat.actor, playing.partner))
        places[beat.id] = stance_of(player.reel.last)
        failed |= set() if done else {beat.id}
    players = list(company.players.values())
    end = max([*(player.now for player in players), *(timing.last for timing in timings)]) + round(CLOSING * FPS)
    company.until(max(end, len(timings) * round(FPS)), *players)
    played = yield from within(performed(company, fps), PLAYED, JOINED)
    frames = _frames(scene.beats, timings, played.widths, (len(played.times) - 1) / players[0].now)
    moments = tuple(_moment(company, *each) for each in zip(scene.beats, frames, partners, strict=True))
    heights = np.array([moment.height for moment in moments]) if key_poses else None
    joined = yield from within(take_of(company, played, [*setting.added, *posing.added], heights), JOINED, 1)
    _doubt_depths(company, scene.beats, moments, joined.depths)
    take = replace(joined.take, report=(*joined.take.report, *(n for n in posing.notes if n.startswith("Added"))))
    return Directed(
        take, posing.room, moments, joined.hidden, places, company.doubts, company.implied, frozenset(failed)
    )


def _early_tools(company: Company, beats: Sequence[ScriptBeat]) -> None:
    for player in (player for player in company.players.values() if not player.reel.pose):
        for beat in [beat for beat in beats if beat.actor == player.name and not beat.speech][:EARLY]:
            if beat.verb in HANDLED:
                break
            if (mark := company.poses.get(beat.id)) and mark.pose:
                take_tools(company, player, mark.pose, -np.inf)
                break


def _cue(beats: Sequence[ScriptBeat], timings: Sequence[Timing]) -> int:
    """The frame at which the last of these may begin."""
    if not timings:
        return 0 if beats[0].verb != script.SAY else round(OPENING * FPS)
    before, beat, (first, height, last) = beats[-2], beats[-1], timings[-1]
    if beat.together:
        return first
    spoken = max((t.last for b, t in zip(beats[-4:-1], timings[-3:], strict=True) if b.speech), default=0)
    if before.speech:
        return spoken + round(BREATH * FPS)
    shares = before.actor != beat.actor and not before.seconds
    return max(
        spoken, min(last, max((height or last) + round(SEEN * FPS), last - round(OVERLAP * FPS))) if shares else last
    )


def _played(playing: Playing, beat: ScriptBeat, cue: int) -> tuple[Timing, bool]:
    company, hands = playing.company, playing.hands[beat.actor]
    player, following, done = hands.player, next(iter(company.coming), None), True
    player.reel.depth = 0.0
    try:
        timing = playing.play(beat, cue)
    except (PiGraphError, BlockedError) as error:
        for each in playing.hands.values():
            each.end()
        if reason := str(error).rstrip("."):
            company.doubt(f"{reason[:1].upper()}{reason[1:]}.")
        first, done = max(player.now, cue), False
        company.until(first + round(HELD * FPS), player)
        timing = Timing(first, (first + player.now) // 2, player.now)
    goes_on = following and following.actor == beat.actor and following.verb in (*AT_A_THING, script.DRINK)
    if hands.spell and (beat.seconds or not goes_on):
        hands.end()
        timing = timing._replace(last=player.now)
    if beat.seconds and timing.last < (last := timing.first + round(beat.seconds * FPS)):
        company.until(last, player)
        timing = timing._replace(last=last)
    if player.reel.depth > DOUBTFUL:
        company.doubt(f"{player.name} is {100 * player.reel.depth:.0f} cm inside something for a moment.")
    playing.earlier.append(beat.actor)
    return timing, done


def _doubt_depths(
    company: Company, beats: Sequence[ScriptBeat], moments: Sequence[Moment], depths: Mapping[str, Floats]
) -> None:
    """What could not be eased out is flagged on the beat that began last."""
    for company.beat, moment, following in zip(beats, moments, [*moments[1:], None], strict=True):
        span = slice(moment.first, following.first if following else None)
        for name, depth in ((name, float(own[span].max(initial=0))) for name, own in depths.items()):
            if depth > LEFT_IN:
                company.doubt(f"{name}, or what {name} holds, is {100 * depth:.0f} cm inside something for a moment.")


def _frames(
    beats: Sequence[ScriptBeat], timings: Sequence[Timing], widths: Mapping[str, Floats], scale: float
) -> list[tuple[int, int, int]]:
    """At the Take's rate, with heights that rise."""
    frames, before = [], -1
    for beat, (first, height, last) in zip(beats, timings, strict=True):
        if height is None:
            own = widths[beat.actor][first : last + 1]
            wide = np.flatnonzero(own > 0.9 * own.max()) if own.any() else np.arange(len(own))
            height = first + int(wide[len(wide) // 2])
        before = max(round(height * scale), before + 1)
        frames.append((min(round(first * scale), before), before, max(round(last * scale), before)))
    return frames


def _moment(company: Company, beat: ScriptBeat, frames: tuple[int, int, int], people: tuple[str, str]) -> Moment:
    def part(key: str) -> str:
        return company.items[key].name if key in company.items else company.setting.names.get(key, "")

    keys = (beat.object, beat.second, *(beat.gesture.targets if beat.gesture else ()))
    things = tuple(dict.fromkeys(filter(None, map(part, keys))))
    kind = "gesture" if beat.gesture else "going" if is_going(company, beat) else KINDS.get(beat.verb, "pose")
    kind = "handling" if beat.verb in (*HANDLED, script.SHAKE_HANDS) and beat.id not in company.poses else kind
    framing = beat.framing
    if framing and framing.subject not in company.players:
        framing = framing._replace(subject=part(framing.subject))
    return Moment(beat.id, *frames, *people, things, kind, framing)
