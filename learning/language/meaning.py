"""What one clause says: verbs with their objects, and what is left over."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .lexicon import DIRECT, Sense
from .phrases import CONTENT, IT, PART, PERSON, THING, UNKNOWN, Phrase
from .syntax import Clause, Complement
from .terms import Term
from .vocabulary import Vocabulary

_LANDMARKS = ("near", "by", "of", "for")


@dataclass(frozen=True)
class Task:
    """A verb, and its object if the clause gives one."""

    sense: Sense
    noun: str = ""
    word: Term | None = None  # the verb as it was said
    phrase: Phrase | None = None
    implied: bool = False  # by a preposition alone, so any verb that is said outranks it
    hint: str = ""  # the object, if no better one is mentioned: a cup for `coffee`


@dataclass
class Meaning:
    tasks: list[Task] = field(default_factory=list)
    unused: list[Complement] = field(default_factory=list)
    understood: bool = True  # false if the verb is left out


def meaning_of(clause: Clause, things: Sequence[Phrase], vocabulary: Vocabulary) -> Meaning:
    """`things` are those mentioned so far, the likeliest `it` last."""
    lexicon, verb = vocabulary.lexicon, clause.verb
    rest = [complement for complement in clause.complements if not complement.negated]
    if clause.topic:
        rest.insert(0, Complement(DIRECT, clause.topic, clause.topic.start))
    reading = _Reading(vocabulary, things, verb, Meaning(unused=rest))
    senses = reading.senses(clause)
    brought = reading.brought(senses)
    if clause.topic and not (clause.passive and senses):
        reading.meaning.understood = brought
        return reading.meaning
    if clause.topic and rest and rest[0].phrase is clause.topic:
        senses = tuple(replace(sense, via=(DIRECT, *sense.via)) for sense in senses)
    if clause.part:
        # The verb is one of placing, unless it is a task in itself: "her fingers grip the mug".
        own = [sense for sense in senses if lexicon.verbs[sense.means].hands]
        part = lexicon.parts[clause.part.head.tags["part"]]
        done = (
            (part.hand and reading.explicit(own, refuse=False))
            or reading.explicit(part.means)
            or (part.hand and reading.explicit(own))
        )
        done = done or (
            not part.hand and reading.explicit([s for s in senses if s.means in {p.means for p in part.means}])
        )
        if not done and verb and (not verb.tags or verb.has("unstaged")) and not senses:
            raise vocabulary.refusal("action", verb.typed)
        reading.meaning.understood = done
    elif verb and not brought and not reading.explicit(senses):
        reading.objectless(verb, senses)
    if not clause.part:
        reading.bare()
    return reading.meaning


@dataclass
class _Reading:
    vocabulary: Vocabulary
    things: Sequence[Phrase]
    verb: Term | None
    meaning: Meaning

    def senses(self, clause: Clause) -> tuple[Sense, ...]:
        lexicon, rest = self.vocabulary.lexicon, self.meaning.unused
        if not self.verb or not self.verb.has("verb"):
            return ()
        lemma = self.verb.tags["verb"]
        if self.verb.has("light"):
            for index, complement in enumerate(rest):
                phrase = complement.phrase
                taken = phrase.head.has("thing", "content") and lemma not in ("take", "have", "make", "find")
                if (
                    complement.via == DIRECT
                    and phrase.head.has("deed")
                    and not (taken and phrase.head.spelling == "drink")
                ):
                    sense = lexicon.deeds[phrase.head.tags["deed"]]
                    owner = phrase.owner if phrase.owner and phrase.owner.kind != PERSON else None
                    rest[index : index + 1] = [Complement(DIRECT, owner, owner.start)] if owner else []
                    return (replace(sense, via=(*sense.via, DIRECT)) if rest[:index] or owner else sense,)
        for particle in clause.particles:
            tags = lexicon.words.get(f"{lemma} {particle}", {})
            if tags.get("verb") in lexicon.senses:
                return lexicon.senses[tags["verb"]]
            if "unstaged" in tags and not clause.part:
                raise self.vocabulary.refusal("action", f"{self.verb.typed} {particle}")
        return lexicon.senses.get(lemma, ())

    def brought(self, senses: Sequence[Sense]) -> bool:
        """A thing at a part of the body: "cup in hand", "holds the phone to her ear". True if that is all it says."""
        lexicon, rest = self.vocabulary.lexicon, self.meaning.unused
        for index, place in enumerate(rest):
            if place.phrase.kind != PART and not (place.phrase.kind == IT and place.phrase.determiner == "other"):
                continue
            part = lexicon.parts[place.phrase.head.get("part") or "hand"]
            near = rest[max(index - 1, 0) : index] or rest[index + 1 : index + 2]
            held = [c for c in near if c.via in (DIRECT, "with") and c.phrase.kind in (THING, CONTENT, UNKNOWN, IT)]
            for sense in part.brought:
                own = (
                    held
                    and held[0].via == DIRECT
                    and part.hand
                    and any(lexicon.verbs[s.means].hands and not s.only for s in senses)
                )
                if held and place.via in sense.via and not own:
                    noun = self._noun(held[0].phrase, sense)
                    if not noun:
                        raise self.vocabulary.refusal("object", _name(held[0].phrase))
                    self.meaning.tasks.append(Task(sense, noun, self.verb, held[0].phrase))
                    rest[:] = [c for c in rest if c is not place and c is not held[0]]
                    return self.brought(senses) or held[0].via == DIRECT
        return False

    def explicit(self, senses: Sequence[Sense], refuse: bool = True) -> bool:
        """Takes the first sense that has an object here. An unknown word in the object's place is refused."""
        rest, stranger = self.meaning.unused, None
        for sense in senses:
            frame = self.vocabulary.lexicon.verbs[sense.means]
            candidates = self._candidates(sense)
            if (
                candidates
                and not frame.taught
                and DIRECT not in sense.via
                and rest[0].via == DIRECT
                and rest[0].phrase.kind == THING
            ):
                continue  # "lays the book on the bed"
            for complement in candidates:
                phrase = complement.phrase
                noun = self._noun(phrase, sense)
                if noun and (not sense.only or noun in sense.only):
                    self._take(sense, complement, noun)
                    return True
                if self._is_strange(complement, sense):
                    stranger = stranger or (
                        None
                        if sense.only and self.verb and self.verb.has("mood", "empty")
                        else self._antecedent(phrase, sense)
                    )
                    if complement.via != "in":  # "in a kimono on the bed"
                        break
                elif noun or (phrase.kind == PERSON and not frame.content and not frame.posture):
                    break
        if (
            stranger
            and refuse
            and not (self.verb and self.verb.has("unstaged"))
            and any(not sense.only for sense in senses)
        ):
            raise self.vocabulary.refusal("object", _name(stranger))
        return False

    def objectless(self, verb: Term, senses: Sequence[Sense]) -> None:
        rest = self.meaning.unused
        direct = [c.phrase for c in rest if c.via == DIRECT]
        for sense in senses:
            frame = self.vocabulary.lexicon.verbs[sense.means]
            moved = direct and direct[0].kind == THING and not frame.content
            if (sense.only and not sense.usual) or moved or (verb.has("empty", "light", "mood") and frame.needs):
                continue
            aimed = [
                c
                for c in rest
                if c.phrase.kind not in (THING, IT)
                and c.via in sense.via
                and (c.via != "in" or c.phrase.kind == PERSON)
            ]
            if (frame.needs and not frame.taught and rest) or (
                not frame.posture
                and not frame.content
                and any(c.phrase.kind == PERSON and c.via != "to" for c in aimed)
            ):
                self.meaning.understood = False  # "looks at Theo"
                return
            contents = [phrase for phrase in direct if phrase.kind == CONTENT]
            hints = [hint for phrase in contents if (hint := phrase.head.get("content")) in frame.usual]
            rest[:] = [c for c in rest if not (hints and c.phrase in contents)]
            self.meaning.tasks.append(Task(sense, word=verb, hint=hints[0] if hints else sense.usual))
            return
        if verb.has("mood") or (verb.has("empty") and direct):
            self.meaning.understood = False
        elif not verb.has("empty"):
            if (
                senses
                and not verb.has("unstaged", "light")
                and rest
                and rest[0].phrase.kind == UNKNOWN
                and rest[0].via != DIRECT
            ):
                raise self.vocabulary.refusal("object", _name(rest[0].phrase))
            raise self.vocabulary.refusal("action", verb.typed)

    def bare(self) -> None:
        """What the prepositions that are left say by themselves."""
        lexicon, rest = self.vocabulary.lexicon, self.meaning.unused
        said = [task for task in self.meaning.tasks if task.phrase]
        frames = [lexicon.verbs[task.sense.means] for task in self.meaning.tasks]
        # In "the book on the chair" it is the book that is on the chair.
        free = all(
            task.phrase
            and (task.phrase.bare or (lexicon.verbs[task.sense.means].pastime and task.phrase.determiner != "known"))
            for task in said
        )
        posture = not frames or any(frame.posture for frame in frames)
        for index, complement in reversed(list(enumerate(rest))):
            phrase, noun = complement.phrase, complement.phrase.head.get("thing") or ""
            if index and rest[index - 1].phrase.kind in (THING, UNKNOWN) and complement.via != "with":
                continue
            for sense in lexicon.bare:
                placing = lexicon.verbs[sense.means].posture
                if complement.via not in sense.via or not (free if placing else posture):
                    continue
                noun = noun or (phrase.head.get("content") or "" if complement.via == "with" else "")
                if noun and (not sense.only or noun in sense.only):
                    self.meaning.tasks.append(Task(sense, noun, None, phrase, implied=placing))
                    del rest[index]
                    break

    def _candidates(self, sense: Sense) -> list[Complement]:
        frame, rest = self.vocabulary.lexicon.verbs[sense.means], self.meaning.unused
        if frame.taught:
            usual = [c for c in rest if c.phrase.head.get("thing") in frame.usual]
            close = [c for c in rest if c.via not in (*_LANDMARKS, "with")]
            return (
                [*close[:1], *usual, *close[1:]]
                if close and (close[0].via == DIRECT or not usual)
                else [*usual, *close]
            )
        found = [
            c
            for c in rest
            if c.via in sense.via
            or (c.via == "at" and c.phrase.portion and frame.posture and c.phrase.head.get("thing") in frame.usual)
        ]
        if frame.hands or frame.needs:
            # "Reads on the couch" and "writes at the desk" say where, and "types on a laptop" says what.
            loose = frame.pastime and not sense.only
            found = [
                c
                for c in found
                if c.via == DIRECT
                or not (loose or (c.via in ("on", "in") and sense.means == "look"))
                or c.phrase.kind != THING
                or c.phrase.head.tags["thing"] in frame.usual
                or (c.via in ("on", "from") and c.phrase.head.tags["thing"] not in self._seats())
            ]
            # In "watches a film on the laptop" the film is not the object.
            if any(c.phrase.kind == THING for c in found[1:]):
                found = [c for c in found if c.phrase.kind != CONTENT]
        return found

    def _seats(self) -> set[str]:
        lexicon = self.vocabulary.lexicon
        return {noun for sense in lexicon.bare if lexicon.verbs[sense.means].posture for noun in sense.only}

    def _noun(self, phrase: Phrase, sense: Sense) -> str:
        frame = self.vocabulary.lexicon.verbs[sense.means]
        phrase = self._antecedent(phrase, sense)
        if phrase.kind == CONTENT and not frame.content and not frame.posture:
            noun = phrase.head.get("content") or ""
            return noun if noun in frame.usual else ""
        return phrase.head.tags["thing"] if phrase.kind == THING else ""

    def _antecedent(self, phrase: Phrase, sense: Sense) -> Phrase:
        if phrase.kind != IT:
            return phrase
        liked = sense.only or self.vocabulary.lexicon.verbs[sense.means].usual
        recent = list(reversed(self.things[-4:]))
        fitting = [thing for thing in recent if (thing.head.get("thing") or thing.head.get("content")) in liked]
        nearest = recent[:1] if recent and recent[0].kind == UNKNOWN and not fitting else fitting
        return next(iter(nearest or recent), phrase)

    def _is_strange(self, complement: Complement, sense: Sense) -> bool:
        """Whether it stands where the object should, and is none that is known."""
        frame = self.vocabulary.lexicon.verbs[sense.means]
        phrase, via = self._antecedent(complement.phrase, sense), complement.via
        if (
            phrase.kind in (PERSON, PART, THING, IT)
            or phrase.head.has("adjective")
            or (phrase.head.capitalised and phrase.bare)
        ):
            return False
        if frame.content and via in (DIRECT, "to", "with"):
            return False
        if phrase.kind != UNKNOWN:
            return (
                via == DIRECT and not frame.posture and not phrase.bare and phrase.head.spelling not in ("time", "way")
            )
        if phrase.bare and (
            via == "in"
            or (
                via == DIRECT
                and (
                    frame.posture
                    or (sense.means == "look" and self.verb is not None and self.verb.get("verb") == "look")
                )
            )
        ):
            return via == "in" and False
        return not (frame.pastime and via in ("at", "in", "over") and sense.means != "write")

    def _take(self, sense: Sense, complement: Complement, noun: str) -> None:
        rest = self.meaning.unused
        index = rest.index(complement)
        self.meaning.tasks.append(Task(sense, noun, self.verb, self._antecedent(complement.phrase, sense)))
        del rest[index]
        for other in [c for c in rest[index:] if c.also and c.via == complement.via]:
            if other_noun := self._noun(other.phrase, sense):
                self.meaning.tasks.append(Task(sense, other_noun, self.verb, other.phrase))
                rest.remove(other)
            elif other.phrase.kind == UNKNOWN and not other.phrase.named:
                raise self.vocabulary.refusal("object", _name(other.phrase))


def _name(phrase: Phrase) -> str:
    """The noun as typed; both words of "phone charger"."""
    words = phrase.words[-2:] if len(phrase.words) > 1 and phrase.words[-2].has("thing") else (phrase.head,)
    return " ".join(word.typed for word in words)
