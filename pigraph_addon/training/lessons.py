"""The name that the artist gives to a pose: `kneel`, `kneeling on the chair`, `lean back`, `sit-chair+read-book`."""

from __future__ import annotations

from typing import NamedTuple

from ...learning.beat import Action, plain_word
from ...learning.errors import PiGraphError
from ...learning.language.spec import read_spec
from ...learning.language.vocabulary import Vocabulary
from ..texts import noun_meant

_ARTICLES = ("a", "an", "the")


class Lesson(NamedTuple):
    verb: str  # if it is given alone; it is done to whatever the pose is on
    pairs: tuple[Action, ...]


def read_lesson(name: str, known: Vocabulary) -> Lesson:
    """A verb stays the artist's own, be it a synonym of another or not. A noun becomes the usual one for its kind."""
    if not isinstance(name, str) or not plain_word(name):
        raise PiGraphError("Name the action: a verb such as kneel, or a spec such as kneel-chair+read-book.")
    words = name.casefold().split()
    if not all(word.isalnum() for word in words):
        people = read_spec(name, lambda said: Action(said.verb, noun_meant(said.noun, known)))
        if len(people) > 1:
            raise PiGraphError(f"{name!r} tells of {len(people)} people. Teach one at a time.")
        return Lesson("", people[0].pairs)
    tags = [known.look_up([word]) or {} for word in words]
    if words[0] in _ARTICLES or any("joint" in each and "preposition" not in each for each in tags):
        raise PiGraphError(f"{name!r} is a sentence. Give a verb, or a spec such as kneel-chair+read-book.")
    if words[0].endswith(("ing", "s")):
        words[0] = tags[0].get("verb", words[0])
    things = [n for n in range(1, len(words)) if "thing" in (known.look_up(words[n:]) or {})]
    start = min([*things, *(n for n in range(1, len(words)) if words[n - 1] in _ARTICLES), len(words)])
    verb, noun = [word for word in words[:start] if word not in _ARTICLES], "".join(words[start:])
    if not noun:
        return Lesson(plain_word("".join(verb)), ())
    if len(verb) > 1 and "preposition" in tags[len(verb) - 1]:
        verb.pop()
    return Lesson("", (Action(plain_word("".join(verb)), noun_meant(noun, known)),))
