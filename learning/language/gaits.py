"""The words for going, waiting and turning, which only an animation knows."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from ..errors import PiGraphError
from .inflection import verb_forms
from .lexicon import Lexicon, items_of, table_of
from .signs import Signs
from .vocabulary import Vocabulary, quoted, spelling_of

WALK, RUN, SNEAK = "walk", "run", "sneak"
BACK, RUN_BACK, SIDE_STEPS = "back", "run back", {"left": "side-step left", "right": "side-step right"}
STARTER = (WALK, RUN, SNEAK, BACK, *SIDE_STEPS.values())
WAIT, TURN, RISE = "wait", "turn", "rise"
# In a snapshot these only stand before another verb.
_LITERAL = ("going to", "goes back to", "returns to", "goes on", "proceeds to")


@dataclass(frozen=True)
class Gait:
    """gaits.toml explains the fields."""

    means: str
    otherwise: str = ""
    pace: float = 1.0
    way: str = ""
    roughly: bool = False
    escorts: bool = False
    trails: bool = False


@dataclass(frozen=True)
class Gaits:
    """A vocabulary whose verbs of going are tagged `gait`, those of staying `still`, and their adverbs `way`."""

    vocabulary: Vocabulary
    by_verb: Mapping[str, Gait]
    behaviours: Collection[str]
    signs: Signs  # the gestures that can be played

    def available(self, behaviour: str, typed: str) -> str:
        if behaviour not in self.behaviours:
            raise PiGraphError(
                f"The model has no motion for {quoted(typed)}. It has {', '.join(sorted(self.behaviours))}; "
                "learn others from a folder of mocap."
            )
        return behaviour


def with_gaits(vocabulary: Vocabulary, behaviours: Collection[str] = STARTER, signs: Signs | None = None) -> Gaits:
    """A behaviour's own name is a verb too, unless it is one of a snapshot's: to carry a cup is to hold it."""
    table = table_of("gaits")
    lexicon = vocabulary.lexicon.copied()
    lexicon.irregular.update({verb: items_of(forms) for verb, forms in table["irregular"].items()})
    by_verb = dict(_built_in())
    for name in behaviours:
        if name not in (BACK, RUN_BACK, *SIDE_STEPS.values()) and (verb := spelling_of(name)):
            by_verb[verb] = by_verb[verb] if verb in by_verb and by_verb[verb].means == name else Gait(name)
    for phrase in _LITERAL:
        del lexicon.words[phrase]
    for verb in by_verb:
        _tag(lexicon, verb, gait=verb)
    for kind, verbs in table["still"].items():
        for verb in items_of(verbs):
            _tag(lexicon, verb, still=kind)
    for verb in items_of(table["moods"]):
        _tag(lexicon, verb, mood="")
    for verb in items_of(table["bringing"]):
        _tag(lexicon, verb, verb="carry", transitive="")
    lexicon.tag(items_of(table["tracking"]), filler="")
    lexicon.tag_nouns((word for word in items_of(table["onlookers"]) if word not in lexicon.words), setting="")
    for way, phrases in table["ways"].items():
        lexicon.tag(items_of(phrases), way=way)
    return Gaits(replace(vocabulary, lexicon=lexicon), by_verb, behaviours, signs or {})


@functools.cache
def _built_in() -> dict[str, Gait]:
    return {
        verb: Gait(otherwise=entry.get("else", ""), **{k: v for k, v in entry.items() if k not in ("say", "else")})
        for entry in table_of("gaits")["gaits"]
        for verb in items_of(entry["say"])
    }


@functools.cache
def _compounds() -> tuple[str, ...]:
    return items_of(table_of("gaits")["compounds"])


def _tag(lexicon: Lexicon, verb: str, /, **tags: str) -> None:
    """A verb that the user taught keeps its meaning."""
    if verb in lexicon.verbs and lexicon.verbs[verb].taught:
        return
    head, space, last = verb.rpartition(" ") if verb in _compounds() else ("", "", verb)
    for spelling, form in ((head + space + word, form) for word, form in verb_forms(last, lexicon.irregular)):
        known = {kind: value for kind, value in lexicon.words.get(spelling, {}).items() if kind != "unstaged"}
        lexicon.words[spelling] = {"verb": verb, "form": form, **known, **tags}
