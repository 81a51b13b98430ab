"""Plays one sentence on a stage: its beats, and the reason for each part that is none."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..language.asides import METRES, SECONDS, measures
from ..language.inflection import GERUND, PAST, PRESENT
from ..language.lexicon import DIRECT
from ..language.terms import Term
from . import handling, moving, posing, script
from .acts import Act, Beats, portable
from .framing import Direction
from .glossary import ANY_VERB, GAIT, GESTURE, POSE
from .matching import matched, possible
from .nouns import Part, rest_of
from .predicates import Predicate
from .reasons import DESCRIBES, NO_ONE, is_unknown, left_over, why_not
from .script import ScriptBeat, Skipped
from .sentences import QUOTE, Sentence
from .shots import framing_of
from .speaking import speech_of
from .stage import Stage
from .things import UNKNOWN
from .verbs import EARLIER, SUPPOSED

_LEADING = (" to", " in", " off", " up", " on", " over", " round", " around", " through")
_JOINT = re.compile(r"(\s+(and|then|but)|[,;:]|\s+-+)+$")
_HANDS = ("hand", "hands", "arm")
_POSTURES = ("sit", "lie", "lean", "stand")
_TRANSITIVE = ("open", "close", "shut", "lift", "take", "grab", "fill")
_HANDLERS: dict[str, Callable[[Act], Beats]] = {
    "again": moving.again,
    "enter": moving.enter,
    "exit": moving.leave,
    "follow": moving.follow,
    "rise": moving.rise,
    "place": moving.stay,
    "turn": moving.turn,
    "wait": moving.wait,
    GAIT: moving.go,
    "somehow": moving.go_somehow,
    "handshake": handling.shake_hands,
    "hangup": handling.hang_up,
    "call": handling.call,
    "produce": handling.produce,
    "pour": handling.pour,
    "fill": handling.fill,
    "give": handling.give,
    "put": handling.put,
    "put_on": handling.put,
    "pickup": handling.pick_up,
    "hold": handling.hold,
    "open": handling.open_or_close,
    "close": handling.open_or_close,
    "switch": handling.switch,
    POSE: posing.pose,
    GESTURE: posing.gesture,
}


def play(stage: Stage, sentence: Sentence, predicates: Sequence[Predicate], past: bool) -> list[Skipped]:
    """`past` is whether the script is told in the past tense. If it is not, what is in the past is not acted."""
    stage.subjects = [] if sentence.opens else stage.subjects
    stage.offered = stage.offered and not sentence.opens
    playing = _Playing(stage, sentence, past, len(stage.beats), [quote[1:-1] for quote in QUOTE.findall(sentence.text)])
    starts = list[int]()
    if sentence.direction:
        playing.frame(sentence.direction)
    for predicate, after in zip(predicates, [*predicates[1:], None], strict=False):
        shares = after and after.link == {"and"} and after.subjects is predicate.subjects and not predicate.words
        if after and shares and predicate.lemma in _TRANSITIVE:  # "opens and closes the fridge"
            predicate = replace(predicate, words=after.words)
        count = len(stage.beats)
        playing.play(_looking(predicate))
        starts += [predicate.start] * (len(stage.beats) - count)
    _share_out(stage.beats, starts, sentence.text)
    for name in playing.there:
        stage.see(name)
    left = playing.left + [(quote, "Quoted words are not acted.") for quote in playing.quotes]
    if len(stage.beats) == playing.first:
        reasons = " ".join(dict.fromkeys(reason for _, reason in left if reason != DESCRIBES))
        left = [(sentence.text, reasons or DESCRIBES)] if reasons or not sentence.direction else []
    return [Skipped(sentence.line, words, reason) for words, reason in dict.fromkeys(left)]


def _share_out(beats: list[ScriptBeat], starts: Sequence[int], text: str) -> None:
    """Gives the last beats, whose predicates start there, each its clause."""
    cuts = sorted(set(starts))
    for number, start in enumerate(starts if len(cuts) > 1 else (), len(beats) - len(starts)):
        later = next((cut for cut in cuts if cut > start), None)
        words = text[start * (start > cuts[0]) : later].strip()
        clause = "\u2026" * (start > cuts[0]) + (words if later is None else _JOINT.sub("", words) + "\u2026")
        beats[number] = replace(beats[number], clause=clause)


@dataclass
class _Playing:
    stage: Stage
    sentence: Sentence
    past: bool
    first: int  # the index of the sentence's first beat
    quotes: list[str]  # that no one has said yet
    left: list[tuple[str, str]] = field(default_factory=list)  # words, and why they are not acted
    people: dict[int, list[str]] = field(default_factory=dict)  # by where a subject starts
    there: list[str] = field(default_factory=list)  # who do something that is not staged, and so are in the room

    def frame(self, direction: Direction) -> None:
        if self.stage.framing:
            self.left.append((self.sentence.text, "It replaces the shot direction before it, which has no beat."))
        self.stage.framing, unknown = framing_of(self.stage, self.sentence, direction)
        self.stage.directed = self.sentence
        if unknown:
            self.left.append((unknown, self.stage.company.glossary.unknown("object", unknown)))

    def play(self, predicate: Predicate) -> None:
        stage, verb, text = self.stage, predicate.verb, self.sentence.text
        posed = verb and verb.form == PAST and text[max(verb.start - 2, 0) : verb.start] == ", "  # "Ben, asleep"
        unreal = predicate.unreal or EARLIER * (predicate.past and not self.past and not posed)
        unreal = unreal or SUPPOSED * text.endswith("?")
        names, count = self._subjects(predicate, bool(verb) and not unreal), len(stage.beats)
        if not verb:
            self._describe(predicate, names)
        elif not names or unreal:
            self._skip(predicate, unreal if names else NO_ONE)
        else:
            for name in names:
                self._act(predicate, verb, name, names, len(stage.beats) > count)
        if len(stage.beats) == count:
            stage.mention([*predicate.subjects, *(part.noun for part in rest_of(predicate.words).parts)], names)
            for name in names:
                stage.notice(name)
            self.there += names if verb and not unreal and predicate.lemma not in ("be", "have") else []
        self._learn(predicate, names)

    def _skip(self, predicate: Predicate, reason: str) -> None:
        self.left.append((self.sentence.text[predicate.start : predicate.end], reason))

    def _subjects(self, predicate: Predicate, real: bool) -> list[str]:
        stage, found = self.stage, list[str]()
        if not predicate.subjects:  # "Sits. Drinks."
            return stage.subjects if predicate.verb and (predicate.verb.form != PAST or self.past) else []
        for noun in predicate.subjects:
            if not self.people.get(at := noun.terms[0].start):
                self.people[at] = stage.people(noun, found, create=real) if noun.is_person else []
            found += [name for name in self.people[at] if name not in found]
        return found

    def _learn(self, predicate: Predicate, names: list[str]) -> None:
        """Who is introduced by their capitals, and what `his` and `herself` tell."""
        stage = self.stage
        for term in (*(noun.head for noun in predicate.subjects), *predicate.words):
            if name := term.get("person"):
                stage.named = stage.named if name in stage.named else {name: None, **stage.named}
                if term.typed.isupper() and not self.sentence.text.isupper() and not predicate.unreal:
                    stage.cast.setdefault(name, None)
            elif len(names) == 1 and term.get("whose"):
                stage.company.gendered(names[0], term.tags["whose"])
            elif len(names) == 1 and term.has("possessive"):
                stage.owner(term, names[0])
        stage.group = names if len(names) > 1 else stage.group
        stage.subjects = names if predicate.verb or names else stage.subjects
        stage.offered = stage.offered or any(term.spelling == "hand" for term in predicate.words)

    def _describe(self, predicate: Predicate, names: Sequence[str]) -> None:
        """Words with no verb may give a prop ("mug in hand"), a pose ("feet on the desk") or a manner."""
        stage, parts = self.stage, rest_of(predicate.words).parts
        what, where = (parts[0].noun, parts[1].noun) if len(names) == 1 and len(parts) == 2 else (None, None)
        manners = tuple(term.tags["manner"] for term in predicate.words if term.has("manner"))
        if what and where and what.category and portable(what.category) and where.head.spelling in _HANDS:
            if not stage.things.known[key := stage.things.key(what, what.category, names[0], "")].used:
                stage.bring(names[0], key)
        elif what and what.head.spelling in ("feet", "eyes"):
            tags = {"verb": "put" if what.head.spelling == "feet" else "keep", "form": GERUND}
            verb = Term("", predicate.start, predicate.start, what.head.typed, tags)
            self._act(replace(predicate, verb=verb, together=True), verb, names[0], names, joins=False)
        elif manners and len(stage.beats) > self.first and stage.beats[-1].verb in _POSTURES:
            stage.beats[-1] = replace(stage.beats[-1], manner=(*stage.beats[-1].manner, *manners))
        elif not any(term.has("years", "number") for term in predicate.words[:1]):  # an age has been read already
            self._skip(predicate, DESCRIBES)

    def _act(self, predicate: Predicate, verb: Term, name: str, names: Sequence[str], joins: bool) -> None:
        """Tries each meaning of the verb. Someone who `joins` does it with the subjects before them."""
        stage, glossary = self.stage, self.stage.company.glossary
        own = measures(self.sentence.text[(start := predicate.start) : predicate.end])
        terms = [t for t in predicate.words if not any(each.start <= t.start - start < each.end for each in own)]
        amounts = {each.kind: float(each.value) for each in own}
        lemma = "step" if METRES in amounts and predicate.lemma == "take" else predicate.lemma
        fronted = [part for part in rest_of(predicate.fronted).parts if part.via != DIRECT and part.noun.category]
        for meaning in possible((*glossary.meanings.get(lemma, ()), *glossary.meanings[ANY_VERB]), terms):
            if not (found := matched(meaning, terms)):
                continue
            rest, between = found
            if meaning.kind == "figure":
                if meaning.phrase.endswith(_LEADING) and _is_concrete(rest.parts, meaning.phrase):
                    continue
                return self._skip(predicate, f"{meaning.phrase!r} is a figure of speech here, or has no pose.")
            rest.parts += fronted
            act = Act(stage, name, names, predicate, meaning, rest, between, amounts.get(SECONDS), amounts.get(METRES))
            beats = self._say(act) if meaning.kind == "say" else _HANDLERS[meaning.kind](act)
            if beats is not None:
                return self._keep(act, beats, joins)
        objects = [part.noun for part in rest_of(terms).parts if part.via == DIRECT and lemma in glossary.meanings]
        if lemma not in ("be", "have") and any(is_unknown(noun) or noun.head.has("setting") for noun in objects):
            stage.things.mention(UNKNOWN)
        return self._skip(predicate, why_not(verb, terms, glossary))

    def _say(self, act: Act) -> Beats:
        if not self.quotes:
            return None
        speech, self.quotes = speech_of([" ".join(self.quotes).rstrip(",")]), []
        return act.beat(script.SAY, next(iter(act.people("to", DIRECT)), ""), speech=speech)

    def _keep(self, act: Act, beats: Sequence[ScriptBeat], joins: bool) -> None:
        stage, sentence = self.stage, self.sentence
        for part in (part for part in act.rest.parts if part not in act.used):
            noun = part.noun.category
            if noun and not stage.things.of(noun) and part.via == "with" and portable(noun) and noun != "laptop":
                stage.bring(act.actor, act.key(part))
                act.used.append(part)
            elif noun and not stage.things.of(noun) and part.noun.head.has("thing"):
                stage.things.mention(noun)
        for index, beat in enumerate(beats):
            last = stage.beats[-1] if len(stage.beats) > self.first else None
            if last and (last.actor, last.verb) == (beat.actor, beat.verb) and beat.verb in (script.ENTER, script.EXIT):
                continue
            together = beat.together or (not index and (joins or (act.predicate.together and bool(last))))
            stage.record(replace(beat, source=sentence.text, line=sentence.line, together=together))
        for note in act.notes:
            self._skip(act.predicate, note)
        self.left += left_over(act, sentence.text)


def _looking(predicate: Predicate) -> Predicate:
    """That her eyes go to the door is said of her."""
    eyes = next((noun for noun in predicate.subjects if noun.head.spelling in ("eyes", "gaze") and noun.owner), None)
    if not (eyes and predicate.verb and any(term.get("preposition") in ("to", "on") for term in predicate.words[:2])):
        return predicate
    verb = replace(predicate.verb, tags={"verb": "look", "form": PRESENT})
    return replace(predicate, subjects=[eyes.whole], verb=verb)


def _is_concrete(parts: Sequence[Part], phrase: str) -> bool:
    """One comes to the table as well as to, and runs out of a room, but only drinks in a view."""
    return any(
        part.noun.category or part.noun.is_person or (part.noun.head.has("room") and not phrase.endswith(" in"))
        for part in parts[:1]
    )
