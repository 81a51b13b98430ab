"""What one clause says: verbs with their objects, and what is left over."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..errors import PiGraphError
from .lexicon import DIRECT, Sense
from .objects import Objects
from .phrases import CONTENT, IT, PART, PERSON, THING, UNKNOWN, Phrase
from .syntax import Clause, Complement
from .terms import Term
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Task:
    """A verb, and its object if the clause gives one."""

    sense: Sense
    noun: str = ""
    word: Term | None = None  # the verb as it was said; none, if a preposition alone implies it
    phrase: Phrase | None = None


@dataclass
class Meaning:
    tasks: list[Task] = field(default_factory=list)
    unused: list[Complement] = field(default_factory=list)
    ignored: list[Term] = field(default_factory=list)
    understood: bool = True  # false if the verb is left out


def meaning_of(clause: Clause, things: Sequence[Phrase], vocabulary: Vocabulary) -> Meaning:
    """`things` are those mentioned so far, the likeliest `it` last."""
    rest = [complement for complement in clause.complements if not complement.negated]
    if clause.topic:
        rest.insert(0, Complement(DIRECT, clause.topic, clause.topic.start))
    reading = _Reading(clause, vocabulary, Objects(vocabulary.lexicon, things), Meaning(unused=rest))
    senses = reading.senses()
    brought = reading.brought(senses)
    if clause.topic and not (clause.passive and senses and clause.subjects):  # "a book lies on the table"
        reading.meaning.understood = brought
    elif clause.part and not (clause.topic and reading.explicit(senses)):
        reading.by_part(clause.part, senses)
    else:
        if clause.topic:
            senses = tuple(replace(sense, via=(DIRECT, *sense.via)) for sense in senses)
        if clause.verb and not brought and not clause.part and not reading.explicit(senses):
            reading.objectless(clause.verb, senses)
        reading.bare()
    return reading.meaning


@dataclass
class _Reading:
    clause: Clause
    vocabulary: Vocabulary
    objects: Objects
    meaning: Meaning

    def senses(self) -> tuple[Sense, ...]:
        """Those of the verb, with its deed ("takes a sip") or its particle ("turns it off")."""
        lexicon, rest, verb = self.vocabulary.lexicon, self.meaning.unused, self.clause.verb
        if not verb or not verb.has("verb"):
            return ()
        for index, complement in enumerate(rest):
            phrase = complement.phrase
            sense = lexicon.deeds.get((verb.tags["verb"], phrase.head.get("deed") or ""))
            if sense and complement.via == DIRECT:
                kept = phrase.of or (phrase if phrase.kind == CONTENT and phrase.head.has("content") else None)
                rest[index : index + 1] = [replace(complement, phrase=kept)] if kept else []
                return (replace(sense, via=(*sense.via, DIRECT)),)
        for particle in self.clause.particles:
            tags = lexicon.words.get(f"{verb.tags['verb']} {particle}", {})
            if tags.get("verb") in lexicon.senses:
                return lexicon.senses[tags["verb"]]
            if "unstaged" in tags and not self.clause.part:
                raise self.vocabulary.refusal("action", f"{verb.typed} {particle}")
        return lexicon.senses.get(verb.tags["verb"], ())

    def brought(self, senses: Sequence[Sense]) -> bool:
        """Things at parts of the body: "cup in hand", "holds the phone to her ear". True if the verb says no more."""
        lexicon, rest, spent = self.vocabulary.lexicon, self.meaning.unused, False
        handled = any(lexicon.verbs[sense.means].hands and not sense.only for sense in senses)
        for place in [one for one in rest if one.phrase.kind == PART or one.phrase.head.spelling == "other"]:
            if place not in rest:
                continue
            part, index = lexicon.parts[place.phrase.head.get("part") or "hand"], rest.index(place)
            held = next(iter(rest[max(index - 1, 0) : index] or rest[index + 1 :]), place)
            sense = next((sense for sense in part.brought if place.via in sense.via), None)
            is_thing = held.via in (DIRECT, "with") and held.phrase.kind in (THING, CONTENT, UNKNOWN, IT)
            if sense and is_thing and held is not place and not (held.via == DIRECT and part.hand and handled):
                self._take(sense, held)
                rest.remove(place)
                spent = spent or held.via == DIRECT
        return spent

    def by_part(self, phrase: Phrase, senses: Sequence[Sense]) -> None:
        """The part says what is done, unless the verb is a task in itself: "her fingers grip the mug"."""
        lexicon, verb = self.vocabulary.lexicon, self.clause.verb
        part = lexicon.parts[phrase.head.tags["part"]]
        natural = {sense.means for sense in part.means}
        own = [one for one in senses if one.means in natural or (part.hand and lexicon.verbs[one.means].hands)]
        own += [one for one in senses if lexicon.verbs[one.means].taught and not (verb and verb.has("placing"))]
        if self.explicit(own, refuse=False) or self.explicit(part.means) or self.explicit(own):
            self.meaning.ignored += [verb] if verb and (not verb.tags or verb.has("unstaged")) and not senses else []
            return
        self.meaning.understood = False
        # Whatever her eyes or hands do is mood, but what she does to them is an action.
        if verb and verb.start < phrase.start and not verb.has("empty", "mood", "placing"):
            raise self.vocabulary.refusal("action", f"{verb.typed} ... {phrase.head.typed}" if senses else verb.typed)

    def explicit(self, senses: Sequence[Sense], refuse: bool = True) -> bool:
        """Takes the first sense that has an object here. An unknown word in the object's place is refused."""
        strangers = []
        for sense in senses:
            complement, stranger = self.objects.find(sense, self.meaning.unused)
            if complement:
                others = [one for one in self.meaning.unused if one.also and one.via == complement.via]
                for one in (complement, *(one for one in others if one is not complement)):
                    if one is complement or one.phrase.noun or (one.phrase.kind == UNKNOWN and not one.phrase.bare):
                        self._take(sense, one)
                return True
            strangers += [(stranger, sense)] if stranger and not sense.only else []
        if strangers and refuse:
            raise self._unknown(*strangers[0])
        return False

    def objectless(self, verb: Term, senses: Sequence[Sense]) -> None:
        rest = self.meaning.unused
        direct = [one.phrase for one in rest if one.via == DIRECT]
        for sense in senses:
            frame = self.vocabulary.lexicon.verbs[sense.means]
            if sense.needs or (sense.only and not sense.usual) or (direct and direct[0].noun and not frame.content):
                continue
            at_someone = any(one.phrase.kind == PERSON and one.via in (DIRECT, "on", "against") for one in rest)
            said_otherwise = rest or self.clause.words or self.clause.particles  # "looks tired", "looks away"
            if (at_someone and not frame.content) or (
                frame.needs and said_otherwise and not (sense.usual or frame.taught)
            ):
                self.meaning.understood = False
                return
            contents = [one for one in rest if one.via == DIRECT and one.phrase.head.get("content") in frame.usual]
            for content in contents[:1]:
                sense = replace(sense, usual=content.phrase.head.tags["content"])
                rest.remove(content)
            if frame.posture and any(one.via == "beside" and one.phrase.kind == PERSON for one in rest):
                sense = replace(sense, usual=self.objects.latest((*frame.usual, *frame.beside.values())) or sense.usual)
            self.meaning.tasks.append(Task(sense, word=verb))
            return
        if verb.has("mood", "empty"):
            self.meaning.understood = not verb.has("mood") and not direct
        elif senses and rest and rest[0].phrase.kind == UNKNOWN and not verb.has("unstaged"):
            raise self._unknown(rest[0].phrase, senses[0], after=verb.typed)
        else:
            raise self.vocabulary.refusal("action", verb.typed, usual=("touch" if direct else "stand",))

    def bare(self) -> None:
        """What the prepositions that are left say by themselves."""
        lexicon, rest = self.vocabulary.lexicon, self.meaning.unused
        frames = [(task.phrase, lexicon.verbs[task.sense.means]) for task in self.meaning.tasks]
        # In "looks at the book on the chair" it is the book that is on the chair.
        placed = all(not it or it.bare or (frame.pastime and it.determiner != "known") for it, frame in frames)
        idle = not frames or any(frame.posture for _, frame in frames)
        # One watches TV from a chair that one is in, but rises, or takes things, from an empty one.
        moves = idle or any(frame.hands and not frame.pastime for _, frame in frames)
        for before, complement in list(zip([None, *rest], rest, strict=False)):
            if (moves and complement.via == "from") or (
                before
                and before.phrase.kind in (THING, UNKNOWN, PERSON)
                and complement.via not in ("with", "from")
                and before.via != "in"
            ):
                continue
            for sense in lexicon.bare:
                noun = self.objects.noun(complement.phrase, sense) if complement.phrase.kind != IT else ""
                allowed = placed if lexicon.verbs[sense.means].posture else idle
                if allowed and noun and complement.via in sense.via and sense.fits(noun):
                    self.meaning.tasks.append(Task(sense, noun, None, complement.phrase))
                    rest.remove(complement)
                    break

    def _unknown(self, phrase: Phrase, sense: Sense, after: str = "") -> PiGraphError:
        usual = sense.only or self.vocabulary.lexicon.verbs[sense.means].usual
        return self.vocabulary.refusal("object", phrase.typed, after, usual)

    def _take(self, sense: Sense, complement: Complement) -> None:
        noun, phrase = self.objects.noun(complement.phrase, sense), self.objects.meant(complement.phrase, sense)
        noun = noun or phrase.head.get("content") or ""
        if not noun:
            raise self._unknown(phrase, sense)
        self.meaning.tasks.append(Task(sense, noun, self.clause.verb or complement.phrase.head, phrase))
        self.meaning.unused.remove(complement)
