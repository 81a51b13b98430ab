"""English to people: terms, then clauses, then what each means and of whom it is said."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..errors import PiGraphError
from .accounts import Account
from .cast import Cast
from .clauses import read_clauses
from .descriptions import Member
from .meaning import Meaning, meaning_of
from .person import Person
from .phrases import CONTENT, THING, UNKNOWN, Phrase
from .syntax import Clause, Mention
from .tokens import read_terms
from .vocabulary import LONGEST_QUOTE, Vocabulary, quoted


def read_english(text: str, vocabulary: Vocabulary) -> list[Person]:
    items = read_clauses(read_terms(text, vocabulary))
    acting = {mention for item in items if isinstance(item, Clause) for mention in item.subjects}
    cast, things = Cast(), list[Phrase]()
    accounts: dict[Member | None, Account] = defaultdict(lambda: Account(text, vocabulary.lexicon))  # None: nobody's
    for item in items:
        if isinstance(item, Mention):
            introduce(item, item in acting, cast, accounts)
            continue
        members = cast.of(item.subjects)
        meaning = Meaning() if item.negated else meaning_of(item, things, vocabulary)
        for member in (*members, None)[: len(members) or 1]:
            accounts[member].add(item, meaning)
        phrases = [phrase for phrase in (item.topic, *(one.phrase for one in item.complements), item.part) if phrase]
        if len(members) == 1:
            for sex in (*(phrase.whose for phrase in phrases), *(word.get("whose") for word in item.words)):
                cast.owns(members[0], sex or "")
        things += [phrase for phrase in reversed(phrases) if phrase.kind in (THING, UNKNOWN, CONTENT)]
    return _people(cast.members, accounts) or _refuse(text, items, vocabulary)


def introduce(mention: Mention, acts: bool, cast: Cast, accounts: Mapping[Member | None, Account]) -> None:
    first = mention.phrases[0]
    if first.head.has("animal") and acts:
        raise PiGraphError(f"There is no body for {quoted(first.head.typed)}; only people are staged.")
    if mention.subject and not acts and all(phrase.kind == UNKNOWN for phrase in mention.phrases):
        accounts[None].skip(first.start, mention.phrases[-1].end)
        return
    for member in cast.of([mention]):
        for phrase in mention.phrases if mention.subject else ():
            accounts[member].spans.append((phrase.start, phrase.end))
            words = [word for word in phrase.words if word.spelling not in member.words and not word.has("plural")]
            accounts[member].describe(
                word for word in words if not word.acts and (word is not phrase.head or not phrase.plural)
            )


def _people(members: Sequence[Member], accounts: Mapping[Member | None, Account]) -> list[Person]:
    """Those who have a pair. What is said of the others is reported with the first."""
    pairs = {member: accounts[member].pairs() for member in members}
    left_out = list(accounts[None].skipped)
    for member in members:
        if not pairs[member][0]:
            left_out += accounts[member].skipped
            left_out += [f"{member.name} does nothing that is staged, and is left out."] if member.name else []
    people: list[Person] = []
    for member, (actions, left_handed) in pairs.items():
        if actions:
            account = accounts[member]
            manner = tuple(dict.fromkeys(filter(None, account.manner)))
            skipped = tuple(dict.fromkeys(account.skipped + ([] if people else left_out)))
            people.append(Person(actions, account.source(), member.name, member.body, manner, left_handed, skipped))
    return people


def _refuse(text: str, items: Sequence[Mention | Clause], vocabulary: Vocabulary) -> list[Person]:
    """Names the likeliest reason that a text stages nobody."""
    clauses = [item for item in items if isinstance(item, Clause) and not item.negated]
    for phrase in (complement.phrase for clause in clauses for complement in clause.complements):
        if phrase.kind == UNKNOWN and not (phrase.bare and phrase.head.capitalised):
            raise vocabulary.refusal("object", phrase.typed)
    start = next((clause.start for clause in clauses if clause.verb and len(text) > LONGEST_QUOTE), 0)
    words = text[start:].strip().rstrip(".")
    raise PiGraphError(f"Nothing to stage in {quoted(words)}. Say who does what: 'A woman sits on the couch'.")
