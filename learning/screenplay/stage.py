"""What is so at one place in a scene: who is there, where, with what, and whom a pronoun means."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from ..language.terms import Term
from . import script
from .company import Company
from .glossary import listed
from .nouns import Noun
from .script import Framing, ScriptBeat, noun_of
from .sentences import Sentence
from .things import Things
from .traits import traits_of

REMEMBERED = 16  # people whom a pronoun may mean
LARGEST_GROUP = 6  # of "ten soldiers"
_SEX_OF = {"he": "male", "him": "male", "his": "male", "she": "female", "her": "female", "hers": "female"}
_ANYONE = {"man", "woman", "boy", "girl", "lady", "guy", "child", "kid", "person", "gentleman", "teenager"}
_TITLED = {"teacher", "doctor", "professor", "detective", "boss"}  # "the teacher" is the MR. ABARA who is there
_GIVEN_UP = (script.PUT_DOWN, script.PUT_INTO, script.GIVE)
_IN_HAND = (script.DRINK, script.CALL)


@dataclass
class Stage:
    company: Company
    heading: str = ""
    things: Things = field(default_factory=Things)
    beats: list[ScriptBeat] = field(default_factory=list)
    named: dict[str, None] = field(default_factory=dict)  # everyone so far, the likeliest `he` or `she` last
    cast: dict[str, bool | None] = field(default_factory=dict)  # whether they are there at first; None until seen
    inside: dict[str, bool] = field(default_factory=dict)  # now, of those who have been seen
    seats: dict[str, str] = field(default_factory=dict)  # of those who sit or lie
    postures: dict[str, str] = field(default_factory=dict)  # the verb of each who has a seat
    places: dict[str, str] = field(default_factory=dict)  # where each last went or sat
    brings: dict[str, list[str]] = field(default_factory=dict)
    acted: set[str] = field(default_factory=set)  # who have had a beat that is no speech
    involved: dict[str, int] = field(default_factory=dict)  # greater for whoever a later beat names, but a handshake
    group: list[str] = field(default_factory=list)  # who were last named together
    subjects: list[str] = field(default_factory=list)  # of the latest clause in this paragraph
    offered: bool = False  # this paragraph has named a hand, which `it` may be
    framing: Framing | None = None  # that waits for the next beat
    directed: Sentence | None = None  # which asked for it

    def notice(self, name: str) -> None:
        self.named[name] = self.named.pop(name, None)

    def see(self, name: str, entering: bool = False) -> None:
        """Whoever has only spoken, or knocked, before they enter was outside."""
        if self.cast.get(name) is None or (entering and name not in self.acted):
            self.cast[name] = not entering
        self.inside.setdefault(name, True)

    def mention(self, nouns: Sequence[Noun], names: Sequence[str]) -> None:
        """The things among words that give no beat. The first is the likeliest `it`."""
        actor = next(iter(names), "")
        for noun in reversed(nouns):
            named = noun.thing and (noun.thing.has("thing") or noun.category == "cup")
            if named and noun.terms[0].get("determiner") != "none":
                self.things.key(noun, self.things.category(noun), actor, self.owner(noun.owner, actor), idle=True)

    def bring(self, name: str, key: str) -> None:
        self.brings.setdefault(name, []).append(key)
        thing = self.things.mention(key)
        thing.holder, thing.used = name, True

    def record(self, beat: ScriptBeat) -> None:
        """Adds a beat, and all that follows from it."""
        actor, verb = beat.actor, beat.verb
        self.beats.append(replace(beat, framing=beat.framing or self.framing))
        self.framing = None
        self.cast.setdefault(actor, None)
        if not (beat.speech and beat.speech.unseen):
            self.see(actor, verb == script.ENTER)
        self.acted |= set() if beat.speech else {actor}
        if verb != script.SHAKE_HANDS:
            self.involved |= {key: 3 * len(self.beats) + n for n, key in enumerate((beat.second, beat.object, actor))}
        for key in (beat.second, beat.object):
            if key in self.company.members:
                self.cast.setdefault(key, None)
            elif key:
                self.things.mention(key).used = True
        if actor in self.inside or not beat.speech:
            self.notice(actor)
        if verb == script.GIVE and beat.second:
            self.notice(beat.second)
        self._hands(beat)
        self._feet(beat)

    def _hands(self, beat: ScriptBeat) -> None:
        thing = self.things.known.get(beat.object)
        if thing and beat.verb in (script.PICK_UP, *_IN_HAND):
            thing.holder = beat.actor
        elif thing and beat.verb in _GIVEN_UP:
            thing.holder = beat.second if beat.verb == script.GIVE else ""
            thing.owner = thing.holder or thing.owner
        if thing:
            thing.given = beat.verb == script.GIVE

    def _feet(self, beat: ScriptBeat) -> None:
        actor, verb = beat.actor, beat.verb
        if verb in (script.ENTER, script.EXIT):
            self.inside[actor] = verb == script.ENTER
        if verb in ("sit", "lie"):
            self.seats[actor] = self.places[actor] = beat.object
            self.postures[actor] = verb
        elif verb in (script.ENTER, script.EXIT, script.STAND_UP, "stand", *self.company.glossary.gaits.behaviours):
            self.seats[actor] = ""
            self.places[actor] = self.places.get(actor, "") if verb == script.STAND_UP else beat.object

    def seat(self, key: str, actor: str) -> str:
        """That seat, or another like it if it is for one and is taken."""
        taken = {seat for name, seat in self.seats.items() if name != actor}
        if key not in taken or noun_of(key) not in listed("classes", "single"):
            return key
        free = (other for other in self.things.of(noun_of(key)) if other not in taken)
        return next(free, "") or self.things.new(noun_of(key))

    def people(self, noun: Noun, but: Collection[str] = (), create: bool = True) -> list[str]:
        """Whom a phrase means. A pronoun or a role is none of `but`."""
        head = noun.head
        if head.has("person"):
            return [head.tags["person"]]
        if sex := _SEX_OF.get(head.spelling):
            found = self._by_sex(sex, but) or (self._stranger(sex) if create and not but else "")
            return [found] * bool(found)
        if head.has("role") and not head.has("plural"):
            return self._by_role(noun, but, create)
        here = [name for name in self.cast if self.inside.get(name) and name not in but]
        if head.spelling in ("others", "other"):
            return [name for name in here if name not in (but or list(self.named)[-1:])]
        if head.spelling in ("we", "us", "i", "you", "me") or not (noun.is_person or head.spelling == "them"):
            return []
        if head.has("role") and create and (count := min(int(noun.terms[0].get("number") or 0), LARGEST_GROUP)):
            return [self.company.add(f"{head.tags['plural']} {number + 1}".upper()) for number in range(count)]
        if head.has("role"):
            kind = traits_of(noun.terms)
            alike = [name for name in here if self.company.members[name].may_be(kind)]
            return alike if "the" in noun.words or "both" in noun.words else []
        if head.spelling.startswith(("every", "all")) or (head.has("group") and "the" not in noun.words):
            return [] if head.has("group") else here
        pair = [name for name in self.group if name not in but]
        if len(pair) > 1 and set(list(self.named)[-1:]) <= {*pair, *but}:
            return pair
        latest = [name for name in self._recent(but) if self.inside.get(name, True)][:2]
        two = head.spelling in ("both", "two", "pair", "couple", "both of them", "the two of them")
        return [name for name in self.cast if name in latest] if two or len(here) < 2 else here

    def pair(self, names: Sequence[str]) -> list[str]:
        """The two of these who last had to do with each other, or else who last did anything."""
        return sorted(names, key=lambda name: -self.involved.get(name, 0))[:2]

    def owner(self, term: Term | None, actor: str) -> str:
        """Whom `his`, `her` or a name before `'s` means."""
        sex = _SEX_OF.get(term.spelling, "") if term else ""
        if not term or not sex:
            return (term.get("person") or "") if term else ""
        member = self.company.members.get(actor)
        other = self._by_sex(sex, [actor], sure=True)
        if member and (member.sex == sex or not (member.sex_is_sure or other)):
            self.company.gendered(actor, sex)
            return actor
        return actor if member and not member.sex else other

    def _recent(self, but: Collection[str]) -> list[str]:
        """Those who have left come last."""
        names = [name for name in islice(reversed(self.named), REMEMBERED) if name not in but]
        return sorted(names, key=lambda name: self.inside.get(name) is False and name not in self.subjects)

    def _by_sex(self, sex: str, but: Collection[str], sure: bool = False) -> str:
        members, recent = self.company.members, self._recent(but)
        known = [name for name in recent if members[name].sex == sex]
        if sure:
            return next(iter(known), "")
        unknown = [name for name in recent if not members[name].sex]
        likely = [name for name in unknown if self.company.leaning(name) in ("", sex)]
        just = [name for name in likely[:1] if [name] == self.subjects == recent[:1]]
        earlier = (name for name, member in members.items() if member.sex == sex and name not in but)
        doubtful = [name for name in recent if not members[name].sex_is_sure and not but]
        present = [name for name in known if self.inside.get(name, True) or name in self.subjects]
        just += [name for name in likely[:1] if but and name == recent[0]]
        found = next(chain(just, present, likely, unknown, known, doubtful, earlier), "")
        if found:
            self.company.gendered(found, sex)
        return found

    def _stranger(self, sex: str) -> str:
        return self.company.add("WOMAN" if sex == "female" else "MAN")

    def _by_role(self, noun: Noun, but: Collection[str], create: bool) -> list[str]:
        members, role, said = self.company.members, noun.head.spelling, traits_of(noun.terms)
        new = bool(noun.words & {"a", "an", "another", "second"})
        owner = self.owner(noun.owner, next(iter(but), ""))
        others = self.company.in_order({*self.company.by_word.get(role, ()), *self.named, *self.cast})
        names = [name for name in (*self._recent(but), *others) if name not in but and name != owner]
        fitting = [name for name in names if members[name].may_be(said) and not (new and name in self.cast)]
        found = [name for name in fitting if role in members[name].words]
        if not new and (role in _ANYONE or (noun.owner and said.sex)):
            alike = [name for name in fitting if name in self.named]
            found += sorted(alike, key=lambda name: (members[name].sex != said.sex, members[name].age != said.age))
        if not new and role in _TITLED:
            found += [name for name in fitting if name in self.cast and "." in name and not members[name].words]
        if found or not create:
            return found[:1]
        name = " ".join(term.spelling for term in noun.terms if term.has("age") or term is noun.head).upper()
        number = sum(other.rstrip(" 0123456789") == name for other in members)
        name = self.company.add(f"{name} {number + 1}" if number else name)
        self.company.describe(name, noun.terms)
        return [name]
