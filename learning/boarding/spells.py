"""A spell of handling in one place. The feet stay, and the hands are planned as at a table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.motion import Motion
from ..body.pose import Pose, Posed
from ..body.rotations import from_angles, from_quaternions, to_angles, to_quaternions
from ..geometry.rays import cast
from ..geometry.scenery import UP, Scenery
from ..geometry.transforms import about_z, to_local, to_world, upright
from ..locomotion.clip import FPS
from ..locomotion.joining import cut
from ..locomotion.stance import ahead_of, stance_of
from ..manipulation import station
from ..manipulation.following import followed
from ..manipulation.grasps import built_in
from ..manipulation.moves import carry, reach
from ..manipulation.paths import shifted
from ..manipulation.place import Place
from ..manipulation.putting import way_out
from ..manipulation.things import Things
from ..manipulation.tilting import FROM_THE_LIPS
from ..manipulation.timeline import BlockedError, Clip, Contact, Timeline
from ..settling.limbs import ARMS, closed
from .company import Company, Player, Splice
from .grips import InHand, moved
from .holds import FREE, Body, Hold, frames_of
from .stooping import stooped

NEARBY = 1.5  # m within which a prop may be in the way
EDGES, UNEVEN = np.arange(0.12, 1.0, 0.005), 0.02  # m ahead at which a top's edge is looked for, and of its height
FADE = (0.5, 1.3)  # s in which the body comes into a spell, with no stoop and with the deepest
BACKS, HANGING = np.arange(0, 0.25, 0.03), 0.34  # m by which a hand may be drawn back; and its depth from AROUND
AROUND = np.array([(x, y, 0.12) for x in (-0.07, 0, 0.07) for y in (-0.07, 0, 0.07)])  # m from the wrist
AHEAD = np.array([0, 1.2, 0.0])  # from the lips: where the eyes rest


@dataclass(eq=False)
class Spell:
    """It is part of the player's reel once it has ended."""

    company: Company
    player: Player
    frame: Floats  # from the table's to the world
    fade: int
    start: Timeline
    line: Timeline
    exact: int = 0  # its last frame at which a hand takes or leaves something
    at_the_lips: bool = False

    @property
    def now(self) -> int:
        return self.player.now + len(self.line)

    @property
    def body(self) -> Body:
        """In the world."""
        posed = self.line.place.posed
        return to_world(self.frame, posed.positions)[None], (self.frame[:3, :3] @ posed.turns)[None]

    def do(self, work: Callable[[Timeline], Timeline]) -> None:
        """With a brush or a strained arm, if there is no other way."""
        try:
            self.line = work(self.line)
        except BlockedError as error:
            self.line = replace(work(replace(self.line, forced=True)), forced=False)
            self.company.doubt(f"It is cramped: {error}.")

    def use(self, held: InHand) -> None:
        """What is in a hand becomes the thing that is worked with."""
        if self.line.held[:1] != (held.item.name,):
            self.stow()
            riders = (item.name for item in self.company.items.values() if item.inside == held.item.name)
            self.line = replace(self.line, held=(held.item.name, *riders), holding=tuple(held.grips))

    def stow(self) -> None:
        """The thing that was worked with is brought to where it is carried."""
        line, held = self.line, next((h for h in self.player.held if self.line.held[:1] == (h.item.name,)), None)
        if held is None:
            return
        rest = self.rest(held.side, self.player.fitting.carrying(held)[held.side])
        end = rest.frame @ np.linalg.inv(held.grips[held.side].frame)
        out = way_out(line.things, held.item.name, line.things.transforms[held.item.name])
        ways, steady = (FROM_THE_LIPS if self.at_the_lips else out, np.zeros(3)), np.array([self.at_the_lips, 0.0])
        line = carry(replace(line, forced=True), end, line.place.lips + AHEAD, 0.0, ways, steady)
        rests = {**line.rests, **{side: line.hands[side] for side in held.grips}}
        self.line, self.at_the_lips = replace(line, rests=rests, held=(), holding=(), forced=False), False

    def rest(self, side: str, hold: Hold) -> Contact:
        """A hand that hangs leaves outwards and back, and one on the lap upwards as well."""
        place = self.line.place
        frame = frames_of(hold, side, self.body, self.company.scenery)[0]
        if hold.anchor == FREE and self.player.upright and not self.player.reel.pose:
            frame = self._off_the_top(frame)
        frame = np.linalg.inv(self.frame) @ frame
        shape = place.posed.pose.angles[place.hand(side).fingers] if hold.anchor == FREE else hold.shape
        under = frame[2, 3] < 0.02 and self.line.things.top
        away = (0.05 * place.arms[side].outwards + (0, -max(frame[1, 3] + 0.2, 0), 0.12 - frame[2, 3])) * under
        return Contact(frame, shape, shape, away.clip(-0.25, 0.25) + 0.04 * UP * (not under))

    def _off_the_top(self, hand: Floats) -> Floats:
        """A hand that hangs is drawn back from the table over which its owner bends."""
        frames = shifted(hand, np.outer(-BACKS, self.frame[:3, 1]))
        over = (frames[:, None, :3, 3] + AROUND).reshape(-1, 3)
        drops = cast(self.company.scenery, over, np.tile(-UP, (len(over), 1)), HANGING).distance.reshape(len(BACKS), -1)
        clear: Floats = frames[np.isfinite(drops).sum(axis=1).argmin()]
        return clear

    def end(self) -> None:
        self.stow()
        player, gaze = self.player, self.line.place.lips + AHEAD
        line = reach(replace(self.line, forced=True), {}, gaze)
        line = line.still(max(self.exact + self.fade + 2 - len(line), self.fade / 4) / FPS, gaze)
        clip, first = line.whole(self.start), player.now + 1
        for item in self.company.items.values():
            if item.name in clip.states and (np.ptp(clip.states[item.name]) or clip.streams[item.name].any()):
                item.states.append((first, clip.states[item.name], clip.streams[item.name]))
        holds = {side: hold for held in player.held for side, hold in player.fitting.carrying(held).items()}
        used = (side for side in joints.SIDES if np.ptp(clip.frames[side], axis=0).any())
        player.move({side: holds.get(side, Hold()) for side in used}, first + self.fade, 0.0)
        player.splices.append(Splice(first, self._motion(clip), self.fade))
        player.reel.add(cut(player.reel.last, np.zeros(len(line) + 1, int)))

    def _motion(self, clip: Clip) -> Motion:
        """An arm that has nothing to do stays as it was."""
        posed = self.start.place.posed
        motion, skeleton = followed(self.start.place, clip, self.start.things)[0], posed.character.skeleton
        body, rotations = motion.joints(skeleton), motion.rotations.copy()
        for arm in (
            a for a in ARMS if self.player.hold(a.side).anchor == FREE and not np.ptp(clip.frames[a.side], 0).any()
        ):
            angles, ends = np.tile(posed.pose.angles[arm.chain], (len(motion), 1, 1)), clip.frames[arm.side]
            angles = closed(skeleton, arm, body, angles, ends[:, :3, 3], ends[:, :3, :3])
            rotations[:, arm.chain] = to_quaternions(from_angles(angles))
        rotations[:, 0] = to_quaternions(self.frame[:3, :3] @ from_quaternions(rotations[:, 0]))
        return Motion(to_world(self.frame, motion.root), rotations, FPS)


def begin(company: Company, player: Player, points: Floats, top: float | None) -> Spell:
    """Bent to reach these points (N, 3). `top` is the height of what they are on."""
    last = player.reel.last
    pose, depth = stooped(player.character, last, points) if len(points) else (last, 0.0)
    frame = _frame(company, last, points, top)
    turns = from_quaternions(pose.rotations[0])
    turns[0] = about_z(-station.FACING) @ frame[:3, :3].T @ turns[0]
    angles = to_angles(to_quaternions(turns))
    angles[joints.named("neck", "head"), 1:] = 0
    posed = Posed(player.character, Pose(to_local(frame, pose.root[0]), station.FACING, angles))
    local, back = station.seen_from(frame, company.room), np.linalg.inv(frame)
    place = Place(posed, Scenery(local), built_in(), FPS, "l" if player.reel.actor.beat.left_handed else "r")
    near = [item for item in company.resting if np.linalg.norm((item.middle - frame[:3, 3])[:2]) < NEARBY]
    near += [
        item for item in company.items.values() if item.holder and item.holder.actor == player.name and not item.tool
    ]
    things = Things(
        {item.name: item.handled for item in near},
        {item.name: back @ item.transform for item in near},
        {item.name: item.state for item in near},
        station.clutter_in(local.things, posed),
        top is not None,
    )
    line = Timeline(place, things, {}, {})
    spell = Spell(company, player, frame, round(FPS * (FADE[0] + depth * (FADE[1] - FADE[0]))), line, line)
    rests, transforms = {side: spell.rest(side, player.hold(side)) for side in joints.SIDES}, dict(things.transforms)
    for held in (each for each in player.held if not each.item.tool):
        at = rests[held.side].frame @ np.linalg.inv(held.grips[held.side].frame)
        rests |= {side: moved(grip, at) for side, grip in held.grips.items()}
        for item in (item for item in near if held.item.name in (item.name, item.inside)):
            transforms[item.name] = at @ np.linalg.inv(held.item.transform) @ item.transform
    spell.start = Timeline(place, replace(things, transforms=transforms), rests, rests)
    gaze = to_local(frame, points[0]) if len(points) else place.lips + AHEAD
    spell.line = spell.start.still(depth * FADE[1] / 2 + 1 / FPS, gaze)
    return spell


def _frame(company: Company, pose: Motion, points: Floats, top: float | None) -> Floats:
    """On the near edge of the top; or with none, before the hips."""
    here = stance_of(pose)
    ahead, origin = np.append(ahead_of(here.heading), 0), np.append(here.place, pose.root[0, 2] if top is None else top)
    if top is None:
        return upright(origin + 0.2 * ahead, here.heading + station.FACING)
    way = (points[0] - origin) * (1, 1, 0)
    line = origin + np.outer(EDGES[np.linalg.norm(way) + 0.01 > EDGES], way / np.linalg.norm(way))
    drops = cast(company.scenery, line + UNEVEN * UP, np.tile(-UP, (len(line), 1)), 2 * UNEVEN).distance
    edge = line[np.isfinite(drops).argmax()] if np.isfinite(drops).any() else points[0]
    return upright(origin + ((edge - origin) @ ahead) * ahead, here.heading + station.FACING)
