"""Who is who: names, roles, pronouns and numbers to people."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import PiGraphError
from .descriptions import Member, described
from .phrases import UNKNOWN, Phrase
from .syntax import Mention

MOST_PEOPLE = 20  # in one text
SEVERAL = 2  # people, for a plural with no number


@dataclass
class Cast:
    members: list[Member] = field(default_factory=list)  # as first mentioned
    recent: list[Member] = field(default_factory=list)  # the latest subject is last
    together: list[Member] = field(default_factory=list)  # who `they` are
    picked: list[Member] = field(default_factory=list)  # by "one" or "the other"
    mentions: dict[Mention, list[Member]] = field(default_factory=dict)
    unnamed: Member | None = None  # the `she` of "As she reads, ..."

    def of(self, mentions: Iterable[Mention]) -> list[Member]:
        members: list[Member] = []
        for mention in mentions:
            if mention not in self.mentions:
                self.mentions[mention] = self._resolve(mention)
            members += [member for member in self.mentions[mention] if member not in members]
        if len(members) > 1:
            self.together = members
        return members

    def owns(self, member: Member, sex: str) -> None:
        """`his` gives someone's sex, unless it could be said of someone else."""
        if sex and not member.sex and not any(other.sex == sex for other in self.members):
            member.sex = sex

    def _resolve(self, mention: Mention) -> list[Member]:
        phrases = sorted(mention.phrases, key=lambda phrase: phrase.kind == UNKNOWN and phrase.bare)
        said, phrase = described(phrases, mention.words), next(iter(phrases), None)
        if phrase and phrase.determiner == "none":
            return []
        taken = [member for other in mention.beside for member in self.mentions.get(other, ())]
        found = self._find(phrase, said, taken) if phrase and (said.named or not mention.apart) else []
        if not found and self.unnamed and said.words and self.unnamed.may_be(said):
            found = [self.unnamed]
        self.unnamed = None
        if not found:
            found = self._new(phrase, said)
            self.unnamed = found[0] if mention.ahead and not said.words else None
        for member in found:
            member.learn(said)
        rest = [member for member in self.recent if member not in found]
        self.recent = [*rest, *found] if mention.subject else [*rest[:-1], *found, *rest[-1:]]
        if len(found) > 1:
            self.together = found
        return found

    def _find(self, phrase: Phrase, said: Member, taken: list[Member]) -> list[Member]:
        """The people already mentioned that a phrase means, if any."""
        fitting = [member for member in reversed(self.recent) if member.may_be(said) and member not in taken]
        if phrase.head.has("pronoun"):
            return ([member for member in fitting if member.sex == said.sex] or fitting)[:1]
        alike = [member for member in fitting if said.words & member.words]
        if said.named:
            named = [member for member in alike if member.named]
            return [one for one in named if said.words <= one.words or one.words <= said.words][:1]
        if phrase.determiner == "all" and not phrase.words:
            return self.together if self.together and not phrase.head.spelling.startswith("every") else self.members[:]
        if phrase.determiner == "first":
            return [member for member in self.members if member in (alike if said.words else fitting)][:1]
        picks = phrase.among or phrase.determiner == "other" or phrase.count == 1 or (phrase.count and not phrase.words)
        if picks and phrase.determiner != "all":
            return self._pick(
                phrase, [member for member in self.together if member in (alike if said.words else fitting)]
            )
        if phrase.determiner in ("new", "some") or (phrase.count and not phrase.determiner):
            return []
        if phrase.head.has("group") and phrase.determiner:
            return self.together
        if phrase.bare and (phrase.plural or not phrase.head.typed[:1].isupper()):
            return []
        alike = [one for one in alike if not (said.adjectives and one.adjectives) or said.adjectives & one.adjectives]
        if phrase.plural:
            return alike[::-1] if len(alike) > 1 else []
        # "The man" may be an earlier `he`, and "the old man" an earlier grandfather.
        aged = said.age in ("child", "old") and phrase.determiner == "known"
        same = [one for one in fitting if one.sex == said.sex and (not one.words or (aged and one.age == said.age))]
        return (alike or (same if said.sex else []))[:1]

    def _pick(self, phrase: Phrase, group: list[Member]) -> list[Member]:
        free = [member for member in group if member not in self.picked]
        the_rest = phrase.head.spelling == "others" or (phrase.plural and not phrase.among and not phrase.count)
        picked = free if the_rest else free[: phrase.count or 1]
        self.picked += picked
        return picked

    def _new(self, phrase: Phrase | None, said: Member) -> list[Member]:
        count = 1
        if phrase:
            plural = phrase.plural or phrase.head.spelling == "others"
            count = max(1, phrase.count or int(phrase.head.get("group") or (SEVERAL if plural else 1)))
        if len(self.members) + count > MOST_PEOPLE:
            raise PiGraphError(f"The text has more than {MOST_PEOPLE} people, which is the limit.")
        new = [Member() for _ in range(count)]
        if phrase and phrase.determiner == "other" and not said.words and self.recent and not self.recent[-1].named:
            for member in new:  # "one man sits, another stands"
                member.learn(self.recent[-1])
        if phrase and phrase.head.spelling == "couple":
            for member, sex in zip(new, ("male", "female"), strict=False):
                member.sex = sex
        self.members += new
        return new
