"""Who is who: names, roles, pronouns and numbers to people, and what the words say of their bodies."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import PiGraphError
from .phrases import UNKNOWN, Phrase
from .syntax import Mention
from .terms import Term

MOST_PEOPLE = 20  # in one text
CHILD_YEARS, OLD_YEARS = 13, 60  # under the first is a child; from the second on, old
SEVERAL = 2  # people, for a plural with no number
_SEXES = ("male", "female")


@dataclass(eq=False)
class Member:
    name: str = ""
    words: set[str] = field(default_factory=set)  # the names and roles that they go by
    adjectives: set[str] = field(default_factory=set)
    named: bool = False
    sex: str = ""
    sex_is_sure: bool = False  # a first name only suggests it
    age: str = ""  # child, adult or old
    group: int | None = None  # people who were introduced together share it
    picked: bool = False  # from the group, by "one" or "the other"

    @property
    def body(self) -> str | None:
        """A child or an old person of unknown sex gets the male body, since there is no other way to give the age."""
        bodies = {"child": ("boy", "girl"), "old": ("old_man", "old_woman")}
        if not self.sex and self.age not in bodies:
            return None
        return bodies.get(self.age, ("man", "woman"))[self.sex == "female"]


@dataclass
class Cast:
    members: list[Member] = field(default_factory=list)  # as first mentioned
    recent: list[Member] = field(default_factory=list)  # the latest subject is last
    together: list[Member] = field(default_factory=list)  # who `they` are
    mentions: dict[Mention, list[Member]] = field(default_factory=dict)
    unnamed: Member | None = None  # the `she` of "As she reads, ..."

    def of(self, mentions: Iterable[Mention]) -> list[Member]:
        members: list[Member] = []
        for mention in mentions:
            if mention not in self.mentions:
                self.mentions[mention] = self._resolve(mention, members)
            members += [member for member in self.mentions[mention] if member not in members]
        if len(members) > 1:
            self.together = members
        return members

    def owns(self, member: Member, sex: str) -> None:
        """`his` gives someone's sex, unless it could be said of someone else."""
        if sex and not member.sex and not any(other.sex == sex for other in self.members):
            member.sex = sex

    def _resolve(self, mention: Mention, others: list[Member]) -> list[Member]:
        phrases = sorted(mention.phrases, key=lambda phrase: phrase.kind == UNKNOWN and phrase.bare)
        said = _described(phrases, mention.words)
        phrase = phrases[0] if phrases else None
        if phrase and phrase.determiner == "none":
            return []
        found = [] if phrase is None or (mention.apart and not said.named) else self._find(phrase, said, others)
        if not found and self.unnamed and said.words and _agree(self.unnamed, said):
            found = [self.unnamed]
        self.unnamed = None
        if not found:
            found = self._new(_count(phrase) if phrase else 1)
            self.unnamed = found[0] if mention.ahead and not said.words else None
            found[0].picked = phrase is not None and phrase.count == 1
        for member in found:
            _learn(member, said)
        rest = [member for member in self.recent if member not in found]
        self.recent = [*rest, *found] if mention.subject else [*rest[:-1], *found, *rest[-1:]]
        if len(found) > 1:
            self.together = found
        return found

    def _find(self, phrase: Phrase, said: Member, others: list[Member]) -> list[Member]:
        """The people already mentioned that a phrase means, if any."""
        fitting = [member for member in reversed(self.recent) if _agree(member, said) and member not in others]
        if phrase.head.has("pronoun"):
            return ([member for member in fitting if member.sex == said.sex] or fitting)[:1]
        alike = [member for member in fitting if said.words & member.words]
        if said.named:
            return [
                m for m in alike if m.named and (said.words <= m.words or m.words <= said.words or m.name == said.name)
            ][:1]
        if phrase.determiner == "all" and not phrase.words:
            everyone = phrase.head.spelling.startswith("every") or not self.together
            return list(self.members) if everyone else self.together
        if phrase.among or phrase.determiner == "other" or (phrase.count and (phrase.count == 1 or not phrase.words)):
            if phrase.determiner == "all":
                return self.together
            free = [
                m
                for m in self.together
                if not m.picked and _agree(m, said) and (not said.words or m in alike or m.group is not None)
            ]
            picked = (
                free
                if (phrase.head.has("plural") and not phrase.among and not phrase.count)
                or phrase.head.spelling == "others"
                else free[: phrase.count or 1]
            )
            for member in picked:
                member.picked = True
            return picked
        if phrase.determiner not in ("known", "all") and phrase.whose is None and not phrase.owner and not phrase.bare:
            return []
        if phrase.head.has("group"):
            return self.together
        alike = [m for m in alike if not (said.adjectives and m.adjectives) or said.adjectives & m.adjectives]
        if phrase.plural:
            return alike[::-1] if len(alike) > 1 else []
        return [] if phrase.bare and not phrase.head.typed[:1].isupper() else alike[:1]

    def _new(self, count: int) -> list[Member]:
        if len(self.members) + count > MOST_PEOPLE:
            raise PiGraphError(f"The text has more than {MOST_PEOPLE} people, which is the limit.")
        new = [Member(group=len(self.members) if count > 1 else None) for _ in range(count)]
        self.members += new
        return new


def _count(phrase: Phrase) -> int:
    if phrase.head.has("group") and not phrase.count:
        return int(phrase.head.tags["group"])
    return max(1, phrase.count or (SEVERAL if phrase.plural else 1))


def _agree(member: Member, said: Member) -> bool:
    sexes = not (member.sex and said.sex) or member.sex == said.sex or (said.named and not said.sex_is_sure)
    return sexes and (
        not (member.age and said.age)
        or member.age == said.age
        or ("old" in (member.age, said.age) and "child" not in (member.age, said.age) and said.age != "old")
    )


def _learn(member: Member, said: Member) -> None:
    if said.name and (not member.name or (said.named and not member.named)):
        member.name, member.named = said.name, said.named
    if said.sex and (not member.sex or (said.sex_is_sure and not member.sex_is_sure)):
        member.sex, member.sex_is_sure = said.sex, said.sex_is_sure
    member.age = member.age if member.age and said.age in ("", "adult") else said.age
    member.words |= said.words
    member.adjectives |= said.adjectives


def _described(phrases: list[Phrase], more: list[Term]) -> Member:
    """All that one mention says of someone."""
    said = Member()
    for phrase in phrases:
        if phrase.kind == UNKNOWN and phrase.bare and said.named:
            continue
        names = [
            w for w in phrase.words if w.has("name", "title") or (not w.tags and (w.capitalised or w is phrase.head))
        ]
        if phrase.named and not phrase.plural:
            # A sentence's first word has a capital anyway, so before a known name it is an adjective.
            known = [index for index, word in enumerate(names) if word.tags]
            names = names[known[0] :] if known else names
            said.name, said.named = " ".join(_cased(word.typed) for word in names), True
            said.words |= {word.spelling for word in names}
        elif phrase.words:
            head = phrase.head
            singular = head.get("plural") or (head.spelling.removesuffix("s") if phrase.plural else head.spelling)
            said.name = said.name or ("Person" if head.has("group") else singular.title())
            said.words.add(singular)
            said.adjectives |= {word.spelling for word in phrase.words if word is not head}
    terms = [term for phrase in phrases for term in phrase.words or (phrase.head,)] + more
    traits = [
        trait for kind in ("pronoun", "role", "title") for term in terms for trait in (term.get(kind) or "").split()
    ]
    sure = [trait for trait in traits if trait in _SEXES]
    said.sex, said.sex_is_sure = (
        next(iter(sure + [term.tags["name"] for term in terms if term.has("name")]), ""),
        bool(sure),
    )
    said.age = _age(terms, traits)
    return said


def _age(terms: list[Term], traits: list[str]) -> str:
    for term in terms:
        if term.has("years"):
            years = int(term.tags["years"])
            return "child" if years < CHILD_YEARS else "old" if years >= OLD_YEARS else "adult"
    adjectives = {term.get("age") for term in terms}
    grown = any(term.spelling in ("man", "woman", "men", "women", "lady", "gentleman", "guy") for term in terms)
    if "adult" in adjectives:
        return "adult"
    if "child" in traits:
        return "child"
    if "old" in traits or ("old" in adjectives and not any(term.spelling == "friend" for term in terms)):
        return "old"
    return (
        "adult" if grown else "child" if "little" in adjectives and any(t.spelling == "little" for t in terms) else ""
    )


def _cased(typed: str) -> str:
    return typed.title() if typed.isupper() or typed.islower() else typed
