"""A gesture in a spec, such as `point-tv,@2` or `wave*2:left:3s`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ..beat import Action, plain_word
from ..errors import PiGraphError
from .asides import LONGEST, SECONDS
from .gaits import Gaits
from .goings import PACES
from .itinerary import DIRECTIONS, MOST_TIMES, Gesture
from .vocabulary import quoted


def split_gesture(step: str, gaits: Gaits) -> tuple[str, str, list[str]] | None:
    """Its name, its targets and its options. None if it is no gesture, as `talk-phone` and `circle-table` are not."""
    head, *options = (piece.strip() for piece in re.split(r"(?=[*:])", step.casefold()))
    names, vocabulary = {plain_word(name): name for name in gaits.signs}, gaits.vocabulary
    pieces = re.split(r"\s*[-\s]\s*", head)
    for count in range(len(pieces), 0, -1):
        verb, end = plain_word("".join(pieces[:count])), " ".join(pieces[count:])
        if verb in names:
            at_a_thing = bool(end) and not end.startswith("@") and not options
            staged = vocabulary.action(Action(verb, plain_word(end))).verb in vocabulary.lexicon.verbs
            taken = verb in gaits.behaviours or (at_a_thing and (staged or verb in gaits.by_verb))
            return None if taken and not options else (names[verb], end, options)
    return None


def read_gesture(step: str, gaits: Gaits, target: Callable[[str], str]) -> Gesture | None:
    """`target` gives the noun or the person that a word means."""
    if not (found := split_gesture(step, gaits)):
        return None
    name, end, options = found
    words = [word.strip() for word in end.split(",")] if end else []
    gesture = Gesture(name, tuple(word if word in DIRECTIONS else target(word) for word in words))
    for option in (option.replace(" ", "") for option in options):
        amount = float(option[1:-1]) if re.fullmatch(r":\d*\.?\d+[sx]", option) else 0.0
        if re.fullmatch(r"\*\d{1,9}", option) and 0 < int(option[1:]) <= MOST_TIMES:
            gesture = replace(gesture, count=int(option[1:]))
        elif option in (":left", ":right", ":both"):
            gesture = replace(gesture, hand=option[1:])
        elif option.endswith("s") and 0 < amount <= LONGEST[SECONDS]:
            gesture = replace(gesture, seconds=amount)
        elif option.endswith("x") and PACES[0] <= amount <= PACES[1]:
            gesture = replace(gesture, pace=amount)
        else:
            raise PiGraphError(
                f"{quoted(step)} cannot have {quoted(option)}. A gesture takes a count from '*1' to '*{MOST_TIMES}', "
                f"':left', ':right' or ':both', a time up to ':{LONGEST[SECONDS]:g}s', "
                f"and a pace from ':{PACES[0]:g}x' to ':{PACES[1]:g}x'."
            )
    return gesture
