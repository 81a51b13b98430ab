"""Plays one sentence on a stage: its beats, and the reason for each part that is none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..language.asides import METRES, SECONDS, measures
from ..language.inflection import GERUND, PAST, PRESENT
from ..language.lexicon import DIRECT
from ..language.terms import Term
from . import handling, moving, posing, script
from .acts import Act, Beats, matched, portable
from .glossary import GAIT, GESTURE, POSE
from .nouns import Noun, Part, rest_of
from .predicates import EARLIER, Predicate
from .script import Framing, ScriptBeat, Skipped
from .sentences import QUOTE, Sentence, terms_of
from .speaking import speech_of
from .stage import Stage
from .things import UNKNOWN

DESCRIBES = "It describes, and no one does anything."
NO_ONE = "It is mood or description: no one in the cast does it."
_LEADING = (" to", " in", " off", " up", " on", " over", " round", " around", " through")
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
    return _Playing(stage, sentence, past).run(predicates)


@dataclass
class _Playing:
    stage: Stage
    sentence: Sentence
    past: bool
    left: list[tuple[str, str]] = field(default_factory=list)  # words, and why they are not acted
    people: dict[int, list[str]] = field(default_factory=dict)  # by where a subject starts

    def run(self, predicates: Sequence[Predicate]) -> list[Skipped]:
        stage, sentence = self.stage, self.sentence
        self.first, self.measures = len(stage.beats), measures(sentence.text)
        stage.subjects = [] if sentence.opens else stage.subjects
        self.quotes = [quote[1:-1] for quote in QUOTE.findall(sentence.text)]
        if sentence.direction:
            self._frame()
        self.last = predicates[-1] if predicates else None
        for predicate, after in zip(predicates, [*predicates[1:], None], strict=False):
            shares = after and after.link == {"and"} and after.subjects is predicate.subjects and not predicate.words
            shares = shares and predicate.lemma in _TRANSITIVE  # "opens and closes the fridge"
            self._play(replace(predicate, words=after.words) if after and shares else predicate)
        self.left += [(quote, "Quoted words are not acted.") for quote in self.quotes]
        if len(stage.beats) == self.first and not (sentence.direction and not any(each.verb for each in predicates)):
            reasons = [reason for _, reason in self.left if reason != DESCRIBES] or [DESCRIBES]
            self.left = [(sentence.text, " ".join(dict.fromkeys(reasons)))]
        elif len(stage.beats) == self.first:
            self.left = [each for each in self.left if each[1] != DESCRIBES]
        return [Skipped(sentence.line, words, reason) for words, reason in dict.fromkeys(self.left)]

    def _frame(self) -> None:
        stage, direction = self.stage, self.sentence.direction
        assert direction
        glossary, subject = stage.company.glossary, ""
        behind = rest_of(stage.company.tagged(terms_of(direction.past, glossary))).parts
        past = [name for part in behind[:1] for name in stage.people(_whole(part.noun), create=False)]
        terms = self.sentence.terms
        for part in rest_of(terms[: next((n for n, t in enumerate(terms) if n and t.has("joint")), len(terms))]).parts[
            :1
        ]:
            noun = part.noun
            named = [term for term in noun.terms if term.has("thing") and not noun.thing]
            if noun.category or named:
                noun = noun if noun.category else Noun((named[0],))
                subject = stage.things.key(noun, noun.category, "", stage.owner(noun.owner, ""))
            elif people := stage.people(_whole(noun), past, create=False)[:1] * (
                _whole(noun).is_person or bool(noun.owner)
            ):
                subject = people[0]
                stage.notice(subject)
                stage.cast.setdefault(subject, None)
            elif not noun.head.has("room", "setting"):
                self.left.append((noun.head.typed, glossary.unknown("object", noun.head.typed)))
        if stage.framing:
            self.left.append(
                (self.sentence.text, "It replaces the shot direction before it, in which nothing happens.")
            )
        stage.framing = Framing(direction.size, subject, next(iter(past), ""))

    def _subjects(self, predicate: Predicate) -> list[str]:
        stage, found = self.stage, list[str]()
        if not predicate.subjects:  # "Sits. Drinks."
            return stage.subjects if predicate.verb and (predicate.verb.form != PAST or self.past) else []
        for noun in predicate.subjects:
            at = noun.terms[0].start
            if at not in self.people:
                real = bool(predicate.verb) and not predicate.unreal and (self.past or not predicate.past)
                self.people[at] = stage.people(noun, found, create=real) if noun.is_person else []
            found += [name for name in self.people[at] if name not in found]
        return found

    def _play(self, predicate: Predicate) -> None:
        stage, words = self.stage, self.sentence.text[predicate.start : predicate.end]
        predicate = self._looking(predicate)
        names, count = self._subjects(predicate), len(stage.beats)
        posed = (
            predicate.verb and predicate.verb.form == PAST and self.sentence.text[: predicate.verb.start].endswith(", ")
        )
        unreal = predicate.unreal or (EARLIER if predicate.past and not self.past and not posed else "")
        if not predicate.verb:
            self._describe(predicate, names, words)
        elif not names or unreal:
            self.left.append((words, unreal if names else NO_ONE))
        else:
            for name in names:
                self._act(predicate, name, names, words, len(stage.beats) > count)
        if len(stage.beats) == count:
            self._mention([part.noun for part in rest_of(predicate.words).parts], next(iter(names), ""), bool(unreal))
            self._mention(predicate.subjects, "")
        for term in predicate.words:
            if term.has("person") and term.tags["person"] not in stage.named:
                stage.named = {term.tags["person"]: None, **stage.named}
            if term.has("person") and term.typed.isupper() and not self.sentence.text.isupper():
                stage.cast.setdefault(term.tags["person"], None)
            if term.has("reflexive") and len(names) == 1 and term.get("whose"):
                stage.company.gendered(names[0], term.tags["whose"])
            if term.has("possessive") and len(names) == 1:
                stage.owner(term, names[0])
        for name in names:
            if len(stage.beats) == count or stage.beats[-1].second not in stage.cast:
                stage.notice(name)
            there = predicate.verb and predicate.lemma not in ("be", "have") and not unreal
            if there or any(noun.head.typed.isupper() and not self.sentence.direction for noun in predicate.subjects):
                stage.cast.setdefault(name, None)
            if there and name not in stage.inside and predicate is self.last:
                stage.see(name)
        stage.group = names if len(names) > 1 else stage.group
        stage.subjects = names if predicate.verb or names else stage.subjects
        stage.offered = any(term.spelling == "hand" for term in predicate.words)

    def _looking(self, predicate: Predicate) -> Predicate:
        """ "Her eyes go to the door" is said of her."""
        eyes = next(
            (noun for noun in predicate.subjects if noun.head.spelling in ("eyes", "gaze") and noun.owner), None
        )
        if not (
            eyes
            and eyes.owner
            and predicate.verb
            and any(t.get("preposition") in ("to", "on") for t in predicate.words[:2])
        ):
            return predicate
        verb = replace(predicate.verb, tags={"verb": "look", "form": PRESENT})
        return replace(predicate, subjects=[_whole(eyes)], verb=verb)

    def _describe(self, predicate: Predicate, names: Sequence[str], words: str) -> None:
        """ "Mug in hand" is what they bring. What describes someone as they are introduced has been read already."""
        stage, parts = self.stage, rest_of(predicate.words).parts
        if len(names) == 1 and len(parts) == 2 and parts[1].noun.head.spelling in ("hand", "hands", "arm"):
            if (noun := parts[0].noun.category) and portable(noun):
                key = stage.things.key(parts[0].noun, noun, names[0], "")
                return None if stage.things.known[key].used else stage.bring(names[0], key)
        if len(names) == 1 and len(parts) == 2 and parts[0].noun.head.spelling == "feet" and parts[1].via == "on":
            verb = Term("", predicate.start, predicate.start, "", {"verb": "put", "form": GERUND})
            return self._act(replace(predicate, verb=verb, together=True), names[0], names, words, False)
        manners = tuple(term.tags["manner"] for term in predicate.words if term.has("manner"))
        if manners and len(stage.beats) > self.first and stage.beats[-1].verb in ("sit", "lie", "lean", "stand"):
            stage.beats[-1] = replace(stage.beats[-1], manner=(*stage.beats[-1].manner, *manners))
        elif not any(term.has("years", "number") for term in predicate.words[:1]):
            self.left.append((words, DESCRIBES))
        return None

    def _mention(self, nouns: Sequence[Noun], actor: str, unreal: bool = False) -> None:
        for noun in reversed(nouns):
            thing = noun.thing
            denied = noun.terms[0].get("determiner") == "none"
            if thing and (thing.has("thing") or noun.category == "cup") and not denied:
                if not unreal or self.stage.things.of(noun.category) or not noun.words & {"a", "an"}:
                    definite = replace(
                        noun, terms=tuple(t for t in noun.terms if t.spelling not in ("a", "an")) or noun.terms
                    )
                    self.stage.things.key(definite, noun.category, actor, self.stage.owner(noun.owner, actor))

    def _act(self, predicate: Predicate, name: str, names: Sequence[str], words: str, joins: bool) -> None:
        stage, glossary = self.stage, self.stage.company.glossary
        own = [each for each in self.measures if predicate.start <= each.start and each.end <= predicate.end]
        terms = [term for term in predicate.words if not any(each.start <= term.start < each.end for each in own)]
        amounts = {each.kind: float(each.value) for each in own}
        lemma = "step" if METRES in amounts and predicate.lemma == "take" else predicate.lemma
        fronted = rest_of(predicate.fronted).parts
        for meaning in glossary.meanings.get(lemma, ()):
            if not (found := matched(meaning, terms)):
                continue
            rest, between = found
            if meaning.kind == "figure":
                if meaning.phrase.endswith(_LEADING) and _is_concrete(rest.parts):
                    continue
                return self.left.append((words, f"{meaning.phrase!r} is a figure of speech here, or has no pose."))
            rest.parts += [part for part in fronted if part.via != DIRECT and part.noun.category]
            act = Act(stage, name, names, predicate, meaning, rest, between, amounts.get(SECONDS), amounts.get(METRES))
            beats = self._say(act) if meaning.kind == "say" else _HANDLERS[meaning.kind](act)
            if beats is not None:
                return self._keep(act, beats, words, joins)
        if not predicate.repeats or not any(term.has("person") for term in terms):
            self.left.append((words, self._why_not(predicate, terms)))
        return None

    def _say(self, act: Act) -> Beats:
        if not self.quotes:
            return None
        speech, self.quotes = speech_of([" ".join(self.quotes).rstrip(",")]), []
        return act.beat(script.SAY, next(iter(act.people("to", DIRECT)), ""), speech=speech)

    def _keep(self, act: Act, beats: Sequence[ScriptBeat], words: str, joins: bool) -> None:
        stage, sentence, predicate = self.stage, self.sentence, act.predicate
        for index, beat in enumerate(beats):
            last = stage.beats[-1] if len(stage.beats) > self.first else None
            if (
                last
                and (last.actor, last.verb, last.object) == (beat.actor, beat.verb, beat.object)
                and beat.verb in ("sit", "lie", script.ENTER, script.EXIT)
            ):
                continue
            together = beat.together or (not index and (joins or (predicate.together and bool(last))))
            stage.record(replace(beat, source=sentence.text, line=sentence.line, together=together))
        self.left += [(words, note) for note in act.notes]
        for part in (part for part in act.rest.parts if part not in act.used):
            noun = part.noun
            if noun.head.spelling in ("hand", "hands") and act.hand:
                continue
            if part.via == "with" and noun.category and portable(noun.category) and not stage.things.of(noun.category):
                stage.bring(act.actor, stage.things.key(noun, noun.category, act.actor, ""))
                continue
            said = f"{part.said} {sentence.text[noun.terms[0].start : noun.end]}".strip()
            unknown = not noun.head.tags and part.via in ("to", DIRECT, "at")
            self.left.append(
                (
                    said,
                    stage.company.glossary.unknown("object", noun.head.typed)
                    if unknown
                    else "These words are not staged.",
                )
            )
            if noun.category and not stage.things.of(noun.category) and noun.thing and noun.thing.has("thing"):
                stage.things.aside(noun.category)
        odd = [
            term.typed
            for term in act.rest.loose
            if term.adverb or not term.has("way", "manner", "filler", "particle", "preposition", "reflexive", "times")
        ]
        self.left += [(" ".join(odd), "These words are not staged.")] * bool(odd)

    def _why_not(self, predicate: Predicate, terms: Sequence[Term]) -> str:
        glossary, verb = self.stage.company.glossary, predicate.verb
        assert verb
        if predicate.lemma in ("be", "have"):
            return DESCRIBES
        if predicate.lemma not in glossary.meanings:
            tags = glossary.gaits.vocabulary.lexicon.words.get(verb.spelling, {})
            return (
                f"{verb.typed!r} is mood, and has no pose."
                if "mood" in tags
                else glossary.unknown("action", verb.typed)
            )
        for part in rest_of(terms).parts[:2]:
            noun = part.noun
            if not (noun.category or noun.is_person or noun.is_pronoun or noun.head.has("part", "setting", "abstract")):
                if part.via == DIRECT:
                    self.stage.things.mention(UNKNOWN)
                return glossary.unknown("object", noun.head.typed)
            if noun.is_pronoun:
                return f"It is not clear what {noun.head.typed!r} is, or {verb.typed!r} cannot be staged with it."
            if part.via == DIRECT and noun.head.has("setting"):
                self.stage.things.mention(UNKNOWN)
        return f"{verb.typed!r} is not staged in this sense."


def _is_concrete(parts: Sequence[Part]) -> bool:
    return any(part.noun.category or part.noun.is_person or part.noun.head.has("room") for part in parts[:1])


def _whole(noun: Noun) -> Noun:
    """The person whose face or hand it is."""
    if noun.owner and not noun.is_person:
        return Noun((replace(noun.owner, tags={**noun.owner.tags, "pronoun": ""}),))
    return noun
