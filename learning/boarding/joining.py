"""The players' reels, holds, looks, gestures and spells as one Take, with the props' tracks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, dot, unit
from ..beat import draws
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import from_angles, to_angles, to_quaternions
from ..catalog.showing import shown
from ..geometry.room import Placed
from ..locomotion.joining import cut, joined, resampled, times_of
from ..manipulation.paths import eased
from ..progress import Progress, Steps
from ..settling.limbs import LEGS, closed
from ..settling.waiting import blinks
from ..story.cutting import chair_tracks, eyeline_of
from ..story.layers import overlaid
from ..take import Performance, Take, Track
from .attention import look_layers
from .company import Company, Player, Splice
from .easing import eased_out
from .fidgets import at_work
from .holds import HEAD, kept
from .items import SPECK, Bones
from .surroundings import surroundings_of


class Performed(NamedTuple):
    performances: Sequence[Performance]
    times: Floats  # the company's frame at each of theirs
    widths: dict[str, Floats]  # by actor, at FPS: how far the hands and the head are from where they would have been
    notes: tuple[str, ...]


class Joined(NamedTuple):
    take: Take
    hidden: dict[str, Bools]  # by actor and by part: the frames at which they are out of sight
    depths: dict[str, Floats]  # by actor: m by which they, or what they hold, are left in something at each frame


def performed(company: Company, fps: float) -> Steps[Performed]:
    players = list(company.players.values())
    bodies = {
        p.name: (p.character, kept(p.character, joined(p.reel.pieces), p.moves, company.scenery)) for p in players
    }
    count = len(players[0].reel)
    times, performances, widths, notes = times_of(count, bodies[players[0].name][1].fps, fps), [], {}, []
    for number, player in enumerate(players):
        yield Progress(number / len(players), f"Joining {player.name}")
        character, actor = player.character, player.reel.actor
        looks = overlaid(player.name, list(look_layers(player, bodies)), bodies)
        motion, gazes, remarks = overlaid(
            player.name, player.reel.layers, bodies | {player.name: (character, looks.motion)}
        )
        widths[player.name] = _widths(character, looks.motion, motion)
        motion = _spliced(character, kept(character, motion, player.moves, company.scenery), player.splices)
        motion = kept(character, motion, player.moves, company.scenery, only=HEAD)
        motion = at_work(player, motion, draws(actor.beat, "work"))
        eyeline = eyeline_of(player.reel, motion, [*looks.gazes, *gazes])
        eyes = np.column_stack([np.interp(times, np.arange(count), each) for each in eyeline.T])
        closing = blinks(len(times), fps, draws(actor.beat, "blinks"))
        performances.append(Performance(actor.beat, character, resampled(motion, fps), eyeline=eyes, blinks=closing))
        notes += [*player.reel.notes, *remarks]
    return Performed(performances, times, widths, tuple(dict.fromkeys(notes)))


def take_of(company: Company, played: Performed, added: Sequence[Placed], only: Ints | None = None) -> Steps[Joined]:
    """`only` are the frames that will be seen, if not all will."""
    players, performances, times = list(company.players.values()), list(played.performances), played.times
    hidden = _absences(company, times)
    chairs = chair_tracks([player.reel for player in players], company.setting.room.having(*added), len(times))
    bones, depths = {p.beat.actor: p.motion.joints(p.character.skeleton) for p in performances}, {}
    for number, own in enumerate(performances):
        yield Progress(number / len(players), f"Easing {own.beat.actor} out of things")
        around = surroundings_of(company, performances, bones, chairs, hidden, times, own)
        around, depths[own.beat.actor] = eased_out(around, only)
        performances[number], bones[own.beat.actor] = replace(own, motion=around.motion), around.body
    things, tracks = _props(company, added, bones, times, hidden)
    tracks += chairs
    performances[0] = replace(performances[0], added=tuple(things))
    return Joined(Take(tuple(performances), played.notes, tuple(tracks)), hidden, depths)


def _widths(character: Character, before: Motion, after: Motion) -> Floats:
    ends = joints.named("middle_01", "head", "upperarm")
    (places, turns), (others, their_turns) = (each.joints(character.skeleton) for each in (before, after))
    nods = np.linalg.norm((turns - their_turns)[:, joints.INDEX["head"]], axis=(1, 2))
    return np.asarray(np.linalg.norm((places - others)[:, ends], axis=2).sum(axis=1) + 0.1 * nods)


def _spliced(character: Character, motion: Motion, splices: Sequence[Splice]) -> Motion:
    """The feet stay as the reel has them."""
    root, rotations, skeleton = motion.root.copy(), motion.rotations.copy(), character.skeleton
    for first, own, fade in splices:
        span = slice(first, first + len(own))
        under, frames = cut(motion, span), np.arange(len(own))
        shares = eased(np.minimum(frames, frames[::-1]) / fade)
        signs = np.sign(dot(own.rotations, under.rotations))[..., None]
        root[span] += shares[:, None] * (own.root - under.root)
        rotations[span] = unit(under.rotations + shares[:, None, None] * (signs * own.rotations - under.rotations))
        (places, turns), body = under.joints(skeleton), Motion(root[span], rotations[span]).joints(skeleton)
        for leg in LEGS:
            angles = to_angles(rotations[span, leg.chain])
            angles = closed(skeleton, leg, body, angles, places[:, leg.end], turns[:, leg.end])
            rotations[span, leg.chain] = to_quaternions(from_angles(angles))
    return replace(motion, root=root, rotations=rotations)


def _absences(company: Company, times: Floats) -> dict[str, Bools]:
    """Where no wall hides the wings. An empty stage shows whoever is about to come, or has just gone."""
    if company.setting.entrance.screened:
        return {}
    away = np.array([_away(player, times) for player in company.players.values()])
    seen = np.flatnonzero(~away.all(axis=0))
    for frame in np.flatnonzero(away.all(axis=0)) if len(seen) else ():
        away[away[:, seen[np.abs(seen - frame).argmin()]].argmin(), frame] = False
    return {name: own for name, own in zip(company.players, away, strict=True) if own.any()}


def _away(player: Player, times: Floats) -> Bools:
    later = len(player.crossings) - np.searchsorted(player.crossings, times, "right")
    away: Bools = (later % 2 == 1) == player.present
    return away


def _props(
    company: Company,
    added: Sequence[Placed],
    bones: Bones,
    times: Floats,
    hidden: dict[str, Bools],
) -> tuple[list[Placed], list[Track]]:
    """All that is added, and the tracks. What is in the hand of someone who is hidden is put into `hidden` too."""
    items = {item.name: item for item in company.items.values()}
    own = {thing.part.name for thing in company.setting.room.things} - {thing.part.name for thing in added}
    things, tracks = [thing for thing in added if thing.part.name not in items], list[Track]()
    for name, item in items.items():
        motion = item.motion(bones, times)
        unseen = (
            (times < item.seen[0]) | (times > item.seen[1]) | _carried_off(item.first[2], item.changes, times, hidden)
        )
        if name not in own:  # a hidden object is not moved by its keys, so it is only left out of renders
            motion.transforms[unseen, :3, :3] = SPECK * unit(motion.transforms[unseen, :3, :3])
        pieces, moves = shown(name, motion)
        things += [
            *([] if name in own else [Placed(replace(item.prop.part, name=name), motion.transforms[0])]),
            *pieces,
        ]
        tracks += moves * bool(pieces or item.changes or name not in own)
        hidden |= dict.fromkeys((name, *(piece.part.name for piece in pieces)), unseen) if unseen.any() else {}
    return things, tracks


def _carried_off(
    first: tuple[str, str] | None,
    changes: Sequence[tuple[int, tuple[str, str] | None]],
    times: Floats,
    hidden: Mapping[str, Bools],
) -> Bools:
    unseen = np.zeros(len(times), bool)
    for frame, holder in ((-1, first), *changes):
        unseen = np.where(times > frame, hidden.get(holder[0], False) if holder else False, unseen)
    return unseen
