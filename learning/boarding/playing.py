"""One written beat, by its verb."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import PiGraphError
from ..language.itinerary import Deed
from ..locomotion.behaviours import WALK
from ..locomotion.clip import FPS
from ..locomotion.stance import Stance
from ..screenplay import script
from ..screenplay.script import ScriptBeat
from ..story.arriving import beside, facing
from ..story.blocking import Mark
from ..story.casting import Carried
from ..take import Performance
from . import meeting, moving, talking
from .company import Company, Look, Player, Timing
from .handling import AT_A_THING, Hands, bottle_for, surface_of
from .holds import FREE, HEAD, LOWERING, Hold
from .opening import IN_USE, bare, take_tools, tools_of
from .posing import POSTURES, is_going, is_in_hand, is_pose

HELD, RAISING, READING = 1.2, 1.0, 2.2  # s: of a pose or a wait, to raise a thing, and to read it
UNSEEN = 2.4  # s by which someone in the wings sets out early
SAME_PLACE = 1.6  # m between what someone goes to and what they use next, within which they go straight to that
TO_THE_EAR = np.array([0.07, -0.03, 0])  # m that a left hand swings out on its way


@dataclass(eq=False)
class Playing:
    company: Company
    wings: dict[str, Stance]
    hands: dict[str, Hands]
    earlier: list[str] = field(default_factory=list)  # who has acted or spoken, in turn
    partner: str = ""  # of the beat that was played last
    ahead: dict[str, Timing] = field(default_factory=dict)  # by beat: a walk that was one with an entrance

    def play(self, beat: ScriptBeat, first: int) -> Timing:
        """No earlier than that frame."""
        company, player, hands = self.company, self.company.players[beat.actor], self.hands[beat.actor]
        self.partner = next((key for key in (beat.object, beat.second) if key in company.players), "")
        if beat.id in self.ahead:
            return self.ahead[beat.id]
        if beat.speech and (beat.speech.unseen or not player.present):
            last = first + round(FPS * (beat.seconds or beat.speech.seconds))
            talking.watch(company, player, first, last)
            return Timing(first, (first + last) // 2, last)
        if beat.verb == script.ENTER or not (player.present or beat.verb == script.EXIT):
            entrance = self._enter(beat, player, first)
            if beat.verb == script.ENTER or beat.id in self.ahead:
                return self.ahead.get(beat.id, entrance)
        if not hands.spell:
            company.until(first, player)
        if beat.verb in (*AT_A_THING, script.DRINK, "grasp"):
            seat = player.reel.pose
            timing = self._handle(beat, hands)
            self._tidy(beat, hands, seat)
            return timing._replace(last=max(timing.last, hands.now))
        hands.end()
        return self._other(beat, player, hands, max(first, 0))

    def _handle(self, beat: ScriptBeat, hands: Hands) -> Timing:
        company, item = self.company, self.company.item(beat.object)
        if item.holder and item.holder.actor != beat.actor and beat.verb != script.POUR:
            self.partner = item.holder.actor
            handed = meeting.hand_over(company, self.hands[self.partner], hands, item, hands.player)
            if beat.verb in (script.PICK_UP, "grasp"):
                return handed
        match beat.verb:
            case script.PICK_UP | "grasp":
                return hands.pick_up(item, beat.hand[:1])
            case script.PUT_INTO if beat.second in company.items:
                return hands.put_into(item, company.item(beat.second))
            case script.PUT_DOWN | script.PUT_INTO:
                return hands.put_down(item, surface_of(company, beat))
            case script.POUR:
                return hands.pour(item, bottle_for(company, hands.player, beat.second))
            case script.DRINK:
                return hands.drink(item)
        return hands.work(item, beat.verb)

    def _tidy(self, beat: ScriptBeat, hands: Hands, seat: Performance | None) -> None:
        """Undoes what the beat only implied, if the script goes on as though it had not been."""
        company, player = self.company, hands.player
        for key, item in company.items.items():
            later = next((each for each in company.coming if key in (each.object, each.second)), None)
            again = later and (later.verb, later.actor) == (script.PICK_UP, player.name)
            if again and player.holding(item) and beat.verb in (script.POUR, script.DRINK):
                company.imply(f"puts down the {item.noun}")
                hands.put_down(item, None)
        following = company.next_of(player)
        if seat and not player.reel.pose and following and following.verb == script.STAND_UP:
            hands.end()
            company.imply("sits down again")
            moving.travel(company, player, Mark(Deed(actions=seat.beat.actions), seat))

    def _other(self, beat: ScriptBeat, player: Player, hands: Hands, first: int) -> Timing:
        company = self.company
        if beat.speech:
            to = talking.addressee(company, beat, self.earlier)
            self.partner = to.name if to else ""
            return talking.speak(company, player, to, first, beat.seconds or beat.speech.seconds)
        if beat.gesture:
            self.partner = next((key for key in beat.gesture.targets if key in company.players), "")
            return self._gesture(beat, hands)
        if is_going(company, beat) or beat.verb == "stand":
            return self._go(beat, player)
        if beat.verb in (script.CALL, script.HANG_UP) or (
            is_in_hand(company, beat) and not self._is_afar(beat, player)
        ):
            return self._raise(beat, player, hands)
        match beat.verb:
            case script.EXIT:
                timing = moving.leave(company, player, self.wings[player.name], beat.gait, beat.pace)
                talking.watch(company, player, timing.first, timing.last)
                return timing
            case script.GIVE:
                return meeting.hand_over(company, hands, self._other_of(beat.second), company.item(beat.object), player)
            case script.SHAKE_HANDS:
                return meeting.shake_hands(company, hands, self._other_of(beat.object))
            case script.LOOK if beat.object:
                return talking.look(company, player, beat.object, beat.seconds)
            case script.STAND_UP | script.TURN:
                return self._turn(beat, player)
            case script.WAIT | script.LOOK:
                company.until(player.now + round(FPS * (beat.seconds or HELD)), player)
                return Timing(first, (first + player.now) // 2, player.now)
        return self._pose(beat, player, hands)

    def _other_of(self, name: str) -> Hands:
        """Whoever is named, or else the one who is there."""
        player = self.company.players[self.company.beat.actor]
        other = self.company.players.get(name) or talking.addressee(self.company, self.company.beat, self.earlier)
        if other is None or other is player:
            raise PiGraphError("No one else is there.")
        self.partner = other.name
        return self.hands[other.name]

    def _is_afar(self, beat: ScriptBeat, player: Player) -> bool:
        """Whether it is only looked at, and not raised like a page."""
        item = self.company.items[beat.object]
        return beat.verb == script.LOOK and not (player.holding(item) and item.noun in IN_USE["read"])

    def _enter(self, beat: ScriptBeat, player: Player, first: int) -> Timing:
        """Straight on to where they go next, if that follows at once."""
        company = self.company
        if player.present:
            return self._go(replace(beat, verb=beat.gait or WALK, object=""), player)
        company.until(first - round(UNSEEN * FPS) * company.setting.entrance.screened, player)
        following = beat if beat.verb != script.ENTER else next(iter(company.coming), None)
        following = following if following and following.actor == beat.actor else None
        onwards = following if following and is_going(company, following) and not following.by else None
        try:
            goals = self._goals(following, player) if following and not (following.speech or following.gesture) else []
        except PiGraphError:
            goals, onwards = [], None  # that beat will say why
        start, player.present = player.now, True
        player.crossings.append(start)
        gait, pace = (onwards.verb, onwards.pace) if onwards else (beat.gait, beat.pace)
        moving.go(company, player, goals or moving.spots(company, player), gait, pace)
        height = min(moving.at_the_door(company, player, start), player.now - round(0.6 * FPS))
        talking.watch(company, player, height - round(0.6 * FPS), player.now)
        if onwards:
            self.ahead[onwards.id] = moving.walked(player, height + 1)
        return Timing(max(start, min(first, height)), height, height if onwards else player.now)

    def _goals(self, beat: ScriptBeat, player: Player) -> list[Stance]:
        """Where it is played, if that is known."""
        company, here = self.company, player.reel.stance.place
        if mark := company.poses.get(beat.id):
            return company.acting(player, mark).goals(here)
        if not (is_going(company, beat) or beat.verb == "stand"):
            return (
                self.hands[player.name].goals([beat]) if beat.verb in (*AT_A_THING, script.DRINK, script.CALL) else []
            )
        plan, taken = company.plan(player), company.taken(player)
        if other := company.players.get(beat.object):
            return facing(other.reel.stance, plan, here, taken) if other.present else [company.setting.entrance.inside]
        if not beat.object or beat.object == "floor":
            return []
        thing, own = company.thing(beat.object), [each for each in company.coming if each.actor == player.name]
        goals = beside(thing, plan, here, taken)
        own = [each for each in own[own.index(beat) + 1 if beat in own else 0 :] if not (each.speech or each.gesture)]
        used = []
        if own and not is_going(company, own[0]):
            run = own[: next((n for n, each in enumerate(own) if each.verb not in AT_A_THING), len(own))]
            used = self.hands[player.name].goals(run) if run else self._goals(own[0], player)
        gaps = [np.linalg.norm(used[0].place - goal.place) for goal in goals] if used else []
        if used and min(gaps, default=0) < SAME_PLACE:
            return used
        if not goals:
            raise PiGraphError(f"There is no free floor by the {thing.part.category}.")
        return goals

    def _go(self, beat: ScriptBeat, player: Player) -> Timing:
        company, gait = self.company, WALK if beat.verb == "stand" else beat.verb
        if not player.upright:
            company.imply("gets up")
        moving.step_out(company, player)
        first = player.now
        if beat.by:
            company.play(player, Mark(Deed(gait, by=beat.by, pace=beat.pace)))
        elif goals := self._goals(beat, player):
            moving.go(company, player, goals, gait, beat.pace)
        elif beat.verb != "stand":
            moving.go(company, player, moving.spots(company, player, player.reel.stance.place, 3.0), gait, beat.pace)
        if beat.verb == "stand":
            company.until(player.now + round(HELD * FPS), player)
            return Timing(first, player.now - 1, player.now)
        return moving.walked(player, first)

    def _turn(self, beat: ScriptBeat, player: Player) -> Timing:
        company, first = self.company, player.now
        if beat.verb == script.TURN and beat.object and not player.upright:
            return talking.look(company, player, beat.object, beat.seconds)
        moving.stand_up(company, player)
        if beat.verb == script.TURN and beat.object:
            moving.face(company, player, company.point(company.sight(beat.object)), meeting.SQUARE)
        elif beat.verb == script.TURN:
            moving.turn(company, player, beat.by.turn if beat.by else np.pi)
        company.until(max(first + round(HELD * FPS / 2), player.now + round(0.2 * FPS) * bool(player.rest)), player)
        return Timing(first, player.now - round(0.35 * FPS), player.now)

    def _gesture(self, beat: ScriptBeat, hands: Hands) -> Timing:
        """One that is aimed at nothing is for whoever acted last."""
        assert beat.gesture
        company, player = self.company, hands.player
        to = None if beat.gesture.targets else talking.addressee(company, beat, self.earlier)
        if to and not (player.reel.pose or player.rest):
            moving.face(company, player, to.reel.stance.place, talking.LISTENER)
        timing = talking.gesture(company, hands, beat.gesture, beat.seconds)
        if to:
            self.partner = to.name
            player.looks.append(Look(timing.first - round(0.4 * FPS), timing.last, Carried(to.name, "head")))
        return timing

    def _raise(self, beat: ScriptBeat, player: Player, hands: Hands) -> Timing:
        """To the ear or the eyes, where it stays; or back down."""
        company = self.company
        held = hands.have(company.item(beat.object or "phone"))
        hands.end()
        first, fitting = player.now, player.fitting
        if beat.verb == script.CALL and len(held.grips) > 1:
            raise PiGraphError(f"The {held.item.noun} is too large to hold to the ear.")
        holds = {script.CALL: fitting.calling, script.HANG_UP: fitting.carrying}.get(beat.verb, fitting.reading)(held)
        by_the_ear = HEAD in (holds[held.side].anchor, player.hold(held.side).anchor)
        bulge = TO_THE_EAR * (1 if held.side == "l" else -1, 1, 1) * by_the_ear
        shown = (
            not any(each.verb not in POSTURES for each in company.played)
            and held.item.offset is not None
            and beat.verb != script.HANG_UP
        )  # the scene opens on it
        for side in holds if shown else ():
            player.moves[side].clear()
        height = max(player.move(holds, 0 if shown else first, 0.0 if shown else RAISING, bulge), first)
        reads = beat.verb not in (script.CALL, script.HANG_UP)
        last = height + round(FPS * (beat.seconds or (READING if reads else HELD / 2)))
        if reads:
            player.looks.append(
                Look(first * (not shown), last + round(HELD * FPS), Carried(player.name, f"middle_01_{held.side}"))
            )
        company.until(last, player)
        return Timing(first, min(height + round(0.4 * FPS), last), last)

    def _pose(self, beat: ScriptBeat, player: Player, hands: Hands) -> Timing:
        company, first = self.company, player.now
        assert is_pose(company, beat)
        if (mark := company.poses.get(beat.id)) is None or mark.pose is None:
            raise PiGraphError("")  # its doubt was noted when the pose was looked for
        pose, last = mark.pose, player.reel.pose
        if last is None or last.motion is not pose.motion:
            tools = {f"{thing.part.category} of {player.name}" for thing, _ in tools_of(pose)}
            for held in [each for each in player.held if each.item.name not in tools]:
                working = beat.verb == "lie" or any(action.verb not in POSTURES for action in pose.beat.actions)
                if held.item.tool or (
                    working and (beat.verb == "lie" or pose.motion.contacts.keys() & {f"hand_{s}" for s in held.grips})
                ):
                    hands.free(1, held.side)
            hands.end()
            take_tools(company, player, pose, player.now)
            first = player.now
            moving.travel(company, player, replace(mark, pose=bare(pose)))
            sides = [side for held in player.held if held.item.tool for side in held.grips]
            lowered = {side: Hold() for side in sides if player.hold(side).anchor != FREE}
            player.move(lowered, max(player.now - round(1.3 * LOWERING * FPS), first), LOWERING)
        height = player.now + round(HELD * FPS / 3)
        company.until(player.now + round(FPS * (beat.seconds or HELD)), player)
        return Timing(first, min(height, player.now), player.now)
