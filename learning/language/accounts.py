"""Gathers what is said of one person, and supplies the objects that go unsaid."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..beat import Action
from ..errors import PiGraphError
from .lexicon import DIRECT, Lexicon, Sense
from .meaning import Meaning, Task
from .phrases import PART, Phrase
from .syntax import Clause, Complement
from .terms import Term
from .vocabulary import quoted

QUOTED_GAP = 4  # words: a shorter gap between two spans of a sentence is quoted with them
_NOT_STAGED = "is not staged"
_SIDES = {"left": "left", "left handed": "left", "right": "right", "right handed": "right"}
_USED = ("role", "name", "title", "age", "years", "whose", "group", "thing", "content", "portion", "part")


@dataclass
class Account:
    text: str
    lexicon: Lexicon
    tasks: list[Task] = field(default_factory=list)
    sides: dict[int, str] = field(default_factory=dict)  # the hand that is stated, by the index of a task
    side: str = ""  # stated for no one task
    loose: list[Complement] = field(default_factory=list)  # what no verb took
    manner: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)

    def skip(self, start: int, end: int, why: str = _NOT_STAGED) -> None:
        self.skipped.append(self._note(start, end, why))

    def staged(self, start: int, end: int) -> None:
        """Takes back the note that these words are not."""
        self.skipped = [note for note in self.skipped if note != self._note(start, end)]

    def describe(self, words: Iterable[Term]) -> None:
        """Adjectives and adverbs."""
        for word in words:
            if word.has("manner"):
                self.manner.append(word.tags["manner"])
            elif word.spelling.endswith(" handed") and word.spelling in _SIDES:
                self.side = _SIDES[word.spelling]
            elif not word.has(*_USED):
                self.skip(word.start, word.end)

    def add(self, clause: Clause, meaning: Meaning) -> None:
        self.spans.append((clause.start, clause.end))
        if clause.negated:
            self.skip(clause.start, clause.end, "is negated, so it is not staged")
            return
        hands = [
            one for one in (clause.part, *(one.phrase for one in clause.complements)) if one and self._is_hand(one)
        ]
        sides = [_SIDES[word.spelling] for hand in hands for word in hand.words if word.spelling in _SIDES]
        manual = [
            n for n, task in enumerate(meaning.tasks, len(self.tasks)) if self.lexicon.verbs[task.sense.means].hands
        ]
        self.sides.update(zip(manual, sides, strict=False))
        self.side = self.side or (sides[0] if sides and not manual and not clause.part else "")
        for task in meaning.tasks:
            self._add_task(task)
        unused = [one for one in meaning.unused if one.phrase not in hands]
        if meaning.understood or not (clause.verb and (clause.topic or clause.verb.has("mood"))):
            self.loose += [one for one in unused if one.via not in ("near", "beside", "by")]
        if not meaning.understood:
            self.describe(word for word in clause.words if word.has("manner"))
            self.skip(clause.start, clause.end)
            return
        self.describe((*clause.words, *meaning.ignored))
        for one in clause.complements:
            if one.negated:
                self.skip(one.start, one.phrase.end, "is negated, so it is not staged")
        for one in unused:
            self.skip(one.start, one.phrase.end)

    def pairs(self) -> tuple[tuple[Action, ...], bool]:
        """As they were stated, and whether the first task of the hands is the left one's."""
        pairs: dict[Action, str] = {}
        self._show_posture()
        for index, task in enumerate(self.tasks):
            if self._is_outranked(task):
                continue
            if noun := task.noun or self._unsaid(task):
                pair = Action(task.sense.means, noun)
                used = [self._note(one.start, one.phrase.end) for one in self.loose if one.phrase.noun == noun]
                self.skipped = [note for note in self.skipped if task.noun or note not in used]
                pairs[pair] = pairs.get(pair) or self.sides.get(index, "")
            elif task.word:
                self.skip(task.word.start, task.word.end, "has no object, so it is not staged")
        first, second, *_ = *(side for pair, side in pairs.items() if self.lexicon.verbs[pair.verb].hands), "", ""
        return tuple(pairs), (first or ("left" if second == "right" else self.side)) == "left"

    def source(self) -> str:
        spans: list[list[int]] = []
        for start, end in sorted(self.spans):
            gap = self.text[spans[-1][1] : start] if spans else "."
            if len(gap.split()) <= QUOTED_GAP and not set(gap) & set(".!?|\n"):
                spans[-1][1] = max(end, spans[-1][1])
            else:
                spans.append([start, end])
        return " ... ".join(self.text[start:end] for start, end in spans)

    def _note(self, start: int, end: int, why: str = _NOT_STAGED) -> str:
        return f"{quoted(self.text[start:end])} {why}."

    def _add_task(self, task: Task) -> None:
        self.tasks.append(task)
        self.manner.append(task.sense.manner)
        if phrase := task.phrase:
            if phrase.portion in self.lexicon.verbs[task.sense.means].manners:
                self.manner.append(self.lexicon.verbs[task.sense.means].manners[phrase.portion])
            if phrase.head.has("stand_in"):
                self.skip(phrase.head.start, phrase.head.end, f"is staged as a {task.noun}")
            self.describe(word for word in phrase.words if word is not phrase.head)

    def _show_posture(self) -> None:
        """A manner may say the posture: someone face down on the bed is not sitting on it."""
        for verb, frame in self.lexicon.verbs.items():
            for index, task in enumerate(self.tasks if set(frame.shown) & set(self.manner) else ()):
                if not task.word and self.lexicon.verbs[task.sense.means].posture:
                    self.tasks[index] = replace(task, sense=Sense(verb))

    def _is_hand(self, phrase: Phrase) -> bool:
        if phrase.kind == PART:
            return self.lexicon.parts[phrase.head.tags["part"]].hand
        return phrase.head.spelling in (*_SIDES, "other")

    def _is_outranked(self, task: Task) -> bool:
        """Whether another task says the same more exactly: "sits on the couch, dozing" is one posture."""
        verb, posture = task.sense.means, self.lexicon.verbs[task.sense.means].posture
        said = [other for other in self.tasks if other is not task and other.word]
        postures = [other for other in said if self.lexicon.verbs[other.sense.means].posture]
        if not task.word:
            return any(other.noun == task.noun for other in said) or (posture and bool(postures))
        if task.noun:
            return False
        if any(other.noun and other.sense.means == verb for other in said):
            return True
        return posture and task.sense.vague and any(other.noun or not other.sense.vague for other in postures)

    def _unsaid(self, task: Task) -> str:
        """The object of a verb that has none: one that is mentioned and suits it, or else its usual one."""
        frame = self.lexicon.verbs[task.sense.means]
        others = [other for other in self.tasks if other.noun]
        if frame.posture:
            places = [other for other in others if self.lexicon.verbs[other.sense.means].posture]
            nouns = [place.noun for place in places if not place.word or place.noun in frame.usual]
            under = [one.phrase.noun for one in self.loose if one.via in ("on", DIRECT)]
            nouns += [noun for noun in under if noun in frame.usual]
            nouns += [frame.beside.get(f"{other.sense.means}-{other.noun}", "") for other in others]
        else:
            mentioned = {other.noun for other in others} | {one.phrase.noun for one in self.loose}
            nouns = [noun for noun in (task.sense.usual, *frame.usual) if noun in mentioned]
        noun = next(filter(None, [*nouns, task.sense.usual]), "" if frame.needs else frame.usual[0])
        if not noun and frame.taught and task.word:
            raise PiGraphError(f"{quoted(task.word.typed)} needs an object, such as {' or '.join(frame.usual[:3])}.")
        return noun
