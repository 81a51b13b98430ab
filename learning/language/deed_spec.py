"""Specs of animations, such as `walk-couch > sit-couch+read-book > wait-3 > run-table | walk-@1`."""

from __future__ import annotations

import math
import re

from ..beat import plain_word
from ..errors import PiGraphError, unknown
from .asides import LONGEST, SECONDS
from .cast import MOST_PEOPLE
from .errands import STANDING, Errands
from .gaits import BACK, SIDE_STEPS, TURN, WAIT, WALK, Gaits
from .gesture_spec import read_gesture, split_gesture
from .goings import A_WAY
from .itinerary import Deed, Itinerary, Shift, key_of
from .spec import is_spec, read_spec
from .vocabulary import quoted

AT = "at"
_TURNS = {"": math.pi, "around": math.pi, "left": math.pi / 2, "right": -math.pi / 2}
_SHIFTS = {
    BACK: Shift(-A_WAY["back"]),
    SIDE_STEPS["left"]: Shift(left=A_WAY["left"]),
    SIDE_STEPS["right"]: Shift(left=-A_WAY["right"]),
}


def without_arrows(text: str) -> str:
    """An arrow in English is a `then`."""
    english = re.search(r"(?<![\w-])(the|an?|s?he|they|his|her|to) ", text, re.IGNORECASE)
    return re.sub(r"\s*([-=]*>|\N{RIGHTWARDS ARROW})\s*", ", then ", text) if english else text


def is_deed_spec(text: str, gaits: Gaits) -> bool:
    steps = re.split(r"\s*[+|]\s*", text.strip())
    gestures = " " not in "".join(steps) and any(re.search(r"\w[-*:]\w", s) and split_gesture(s, gaits) for s in steps)
    return gestures or bool(re.search(r">|\w-[@\d]|\w\*\d", text)) or is_spec(text, gaits.vocabulary.lexicon.verbs)


def read_deed_spec(text: str, gaits: Gaits) -> list[Itinerary]:
    """`>` stands between the deeds of one person, and `|` between people, of whom `@1` is the first."""
    people = [part.strip() for part in text.split("|") if part.strip()]
    if not people:
        raise PiGraphError("The text is empty. Give a sentence, or a spec such as 'walk-couch > sit-couch'.")
    if len(people) > MOST_PEOPLE:
        raise PiGraphError(f"The text has more than {MOST_PEOPLE} people, which is the limit.")
    keys, found = [key_of(number) for number in range(len(people))], []
    for key, own in zip(keys, people, strict=True):
        errands = Errands(gaits.vocabulary.lexicon)
        for step in (step.strip() for step in re.split("-*>", own)):
            if not step:
                raise PiGraphError(f"{quoted(own)} has a '>' with nothing on one side of it.")
            _read_together(step, errands, gaits, [other for other in keys if other != key])
        found.append(Itinerary(key, tuple(errands.deeds)))
    return found


def _read_together(step: str, errands: Errands, gaits: Gaits, others: list[str]) -> None:
    """`+` joins gestures to a going, to a pose or to each other."""
    pieces = [(p, read_gesture(p.strip(), gaits, lambda word: _end(word, gaits, others))) for p in step.split("+")]
    rest = [piece for piece, gesture in pieces if not gesture]
    if rest:
        _read("+".join(rest).strip(), errands, gaits, others)
    for number, gesture in enumerate(gesture for _, gesture in pieces if gesture):
        errands.gesture(gesture, step, meanwhile=bool(rest or number))


def _read(step: str, errands: Errands, gaits: Gaits, others: list[str]) -> None:
    verb, end = _split(step, gaits)
    if verb == WAIT:
        errands.wait(_seconds(end, step) if end else None, step)
    elif verb == TURN:
        if end not in _TURNS:
            raise unknown("way to turn", end, filter(None, _TURNS))
        errands.add(Deed(WALK, source=step, by=Shift(turn=_TURNS[end])))
    elif verb == "stand" and not end:
        errands.pose([STANDING], (), step, later=True)
    elif verb == AT:
        errands.add(Deed(to=_end(end, gaits, others), source=step))
    elif verb in gaits.behaviours or verb in gaits.by_verb:
        gait = gaits.by_verb.get(verb)
        means = (
            verb
            if verb in gaits.behaviours or not gait
            else {"back": BACK, "aside": SIDE_STEPS["left"]}.get(gait.way, gait.means)
        )
        pace = gait.pace if gait and verb not in gaits.behaviours else 1.0
        to = _end(end, gaits, others) if end else ""
        errands.add(
            Deed(gaits.available(means, verb), to, source=step, pace=pace, by=None if to else _SHIFTS.get(means))
        )
    elif not end:
        raise unknown("step", step[:60], (*gaits.behaviours, WAIT, TURN, "stand", *gaits.signs))
    else:
        errands.pose(read_spec(step, gaits.vocabulary.action)[0].pairs, (), step, later=True)


def _split(step: str, gaits: Gaits) -> tuple[str, str]:
    """The verb and the rest. A behaviour's own name may have hyphens and spaces: `side-step left`."""
    pieces = re.split(r"\s*[-\s]\s*", step.casefold(), maxsplit=3)
    names = {plain_word(name): name for name in (*gaits.by_verb, *gaits.behaviours)}
    for count in range(len(pieces), 0, -1):
        if "+" not in step and (name := names.get(plain_word("".join(pieces[:count])))):
            return name, " ".join(pieces[count:])
    return pieces[0], " ".join(pieces[1:])


def _seconds(word: str, step: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+s?", word) or not 0 < float(word.rstrip("s")) <= LONGEST[SECONDS]:
        raise PiGraphError(
            f"{quoted(step)} needs more than 0 seconds and at most {LONGEST[SECONDS]:g}, as in 'wait-3'."
        )
    return float(word.rstrip("s"))


def _end(word: str, gaits: Gaits, others: list[str]) -> str:
    if word.startswith("@"):
        if word not in others:
            raise unknown("other person", word[:60], others)
        return word
    noun = (gaits.vocabulary.look_up(word.split()) or {}).get("thing") if word else None
    if not noun:
        raise gaits.vocabulary.refusal("object", word, usual=("table",))
    return noun
