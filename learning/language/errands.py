"""One person's deeds as they are gathered: what joins the last deed, and what begins a new one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..beat import Action
from .gaits import WALK
from .itinerary import Cue, Deed, Gesture
from .lexicon import Lexicon

STANDING = Action("stand", "floor")
WAITING = 2.0  # s, when no time is said


@dataclass
class Errands:
    lexicon: Lexicon
    deeds: list[Deed] = field(default_factory=list)
    cues: dict[str, int] = field(default_factory=dict)  # for the next deed: how much each other person must have done
    awaited: int = 0  # so many deeds are someone's cue, and nothing is joined to them any more

    @property
    def posture(self) -> Action | None:
        """What they sit or lie on now."""
        for deed in reversed(self.deeds):
            postures = self._postures(deed.actions)
            if postures or deed.gait:
                return next((action for action in postures if action != STANDING), None)
        return None

    @property
    def place(self) -> str:
        """The noun that they went to or rested on last, if they are still there."""
        for deed in reversed(self.deeds):
            nouns = [action.noun for action in self._postures(deed.actions) if action != STANDING]
            if nouns or deed.gait or deed.to:
                return next(iter(nouns), deed.to)
        return ""

    @property
    def earlier_place(self) -> str:
        places = [next((a.noun for a in self._postures(d.actions) if a != STANDING), d.to) for d in self.deeds]
        return next((place for place in reversed(places) if place and place != self.place), "")

    @property
    def earlier_posture(self) -> Action | None:
        """What they last sat or lay on, though they have got up since."""
        postures = (action for deed in reversed(self.deeds) for action in self._postures(deed.actions))
        return next((action for action in postures if action != STANDING), None)

    @property
    def under_way(self) -> bool:
        """Whether the last deed is a going, and no more so far."""
        last = self._unfinished or Deed()
        return bool(last.gait) and not last.actions and last.seconds is None

    @property
    def _unfinished(self) -> Deed | None:
        """The last deed, if more may join it."""
        return self.deeds[-1] if len(self.deeds) > self.awaited and not self.cues else None

    def expect(self, cue: Cue) -> None:
        self.cues[cue.actor] = max(cue.done, self.cues.get(cue.actor, 0))

    def cue(self, key: str, done: int | None = None) -> Cue:
        """For someone who waits for so many of these deeds, by default all so far."""
        done = len(self.deeds) if done is None else done
        self.awaited = max(self.awaited, done)
        return Cue(key, done)

    def add(self, deed: Deed) -> None:
        """A deed has one cue, so each further one is a deed of waiting."""
        cues = [Cue(*each) for each in self.cues.items()]
        self.deeds += [Deed(source=deed.source, after=cue) for cue in cues[:-1]]
        self.deeds.append(replace(deed, after=cues[-1]) if cues else deed)
        self.cues = {}

    def pose(self, actions: Sequence[Action], manner: Sequence[str], source: str, later: bool) -> None:
        """`later` is for what follows the last pose, and does not add to it. A posture lasts until the next."""
        last, postures = self._unfinished or Deed(), self._postures(actions)
        if (self.under_way and not last.by and self._is_there(last.to, postures)) or (
            last.actions and last.seconds is None and not later and self._fits(last, actions)
        ):
            self._join(actions, manner, source)
        else:
            kept = self.posture if self.posture and not postures else None
            held = next((deed.manner for deed in reversed(self.deeds) if kept in deed.actions), ())
            self.add(Deed("", "", (*filter(None, [kept]), *actions), (*held, *manner), source=source))

    def gesture(self, gesture: Gesture, source: str, meanwhile: bool) -> None:
        """`meanwhile` is for one that is made during the last deed, if that is a going or another gesture."""
        last = self._unfinished or Deed()
        goes_on = (last.gait or last.gestures) and last.seconds is None and not self._postures(last.actions)
        if meanwhile and goes_on:
            self.deeds[-1] = replace(last, gestures=(*last.gestures, gesture), source=_both(last.source, source))
        else:
            self.add(Deed(source=source, gestures=(gesture,)))

    def wait(self, seconds: float | None, source: str = "") -> None:
        last, seconds = self._unfinished, seconds or WAITING
        if last:
            source = _both(last.source, source)
            self.deeds[-1] = replace(last, seconds=(last.seconds or 0.0) + seconds, source=source)
        else:
            self.add(Deed(seconds=seconds, source=source))

    def rise(self, off: Action | None, source: str) -> None:
        """Someone who gets up first of all was sitting or lying before."""
        if off and off != self.posture and not (self.posture and self.posture.noun == off.noun):
            before = Deed(WALK if self.deeds else "", actions=(off,), source=source)
            if self.deeds:
                self.add(before)
            else:  # so it is the getting up that waits for a cue
                self.deeds.append(before)
        self.add(Deed(actions=(STANDING,), source=source))

    def _postures(self, actions: Sequence[Action]) -> list[Action]:
        return [a for a in actions if a.verb in self.lexicon.verbs and self.lexicon.verbs[a.verb].posture]

    def _is_there(self, to: str, postures: Sequence[Action]) -> bool:
        """Whether a going ends in these. One sits on a chair at a desk, but does not lie on a bed at a couch."""
        seats = self.lexicon.verbs["sit"].usual
        return not to or all(
            each.noun in (to, "floor") or (each.noun in ("chair", "stool") and to not in seats) for each in postures
        )

    def _fits(self, deed: Deed, actions: Sequence[Action]) -> bool:
        """Whether they can be done at once. Whoever gets up to do something does that elsewhere."""
        verbs = {action.verb for action in deed.actions} & {action.verb for action in actions} - {"grasp", "touch"}
        clash = self._postures(deed.actions) and self._postures(actions)
        return not (verbs or clash or (deed.actions == (STANDING,) and len(self.deeds) > 1))

    def _join(self, actions: Sequence[Action], manner: Sequence[str], source: str) -> None:
        last = self.deeds[-1]
        joined = tuple(dict.fromkeys((*last.actions, *actions)))
        if last.gait and joined == (STANDING,):  # "walks to the table and stands there"
            return self.wait(None, source)
        self.deeds[-1] = replace(
            last, actions=joined, manner=(*last.manner, *manner), source=_both(last.source, source)
        )
        return None


def _both(first: str, second: str) -> str:
    return first if second in first else f"{first}, {second}".removeprefix(", ")
