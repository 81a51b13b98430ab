"""English to people: gathers what each clause says of them, and supplies the objects that go unsaid."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from ..beat import Action
from ..errors import PiGraphError
from .cast import Cast, Member
from .clauses import read_clauses
from .meaning import Meaning, Task, meaning_of
from .person import Person
from .phrases import CONTENT, PART, THING, UNKNOWN, Phrase
from .syntax import Clause, Complement, Mention
from .terms import read_terms
from .vocabulary import Vocabulary, quoted

_SIDES = {"left": "left", "left handed": "left", "right": "right", "right handed": "right"}


@dataclass
class _Account:
    """All that is said of one person."""

    tasks: list[tuple[Task, str]] = field(default_factory=list)  # each with the hand that is stated for it
    loose: list[Complement] = field(default_factory=list)  # what no verb took
    manner: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    hand: str = ""


def read_english(text: str, vocabulary: Vocabulary) -> list[Person]:
    cast = Cast()
    accounts: dict[Member | None, _Account] = defaultdict(_Account)
    things: list[Phrase] = []
    items = read_clauses(read_terms(text, vocabulary))
    acting = {mention for item in items if isinstance(item, Clause) for mention in item.subjects}
    for item in items:
        if isinstance(item, Mention):
            _note_mention(item, item in acting, text, cast, accounts, vocabulary)
            continue
        members = cast.of(item.subjects)
        meaning = Meaning(understood=False) if item.negated else meaning_of(item, things, vocabulary)
        for member in members or [None]:
            _note_clause(item, meaning, text, accounts[member], vocabulary)
        phrases = [phrase for phrase in (item.topic, *(c.phrase for c in item.complements), item.part) if phrase]
        if len(members) == 1:
            for phrase in phrases:
                cast.owns(members[0], phrase.whose or "")
        things += [phrase for phrase in reversed(phrases) if phrase.kind in (THING, UNKNOWN, CONTENT)]
    pairs = {member: _pairs(accounts[member], things, vocabulary) for member in cast.members}
    staged = [member for member in cast.members if pairs[member]]
    if not staged:
        raise _nothing_to_stage(text, items, vocabulary)
    for member in (None, *(member for member in cast.members if not pairs[member])):
        accounts[staged[0]].skipped += accounts[member].skipped
        if member and member.name:
            accounts[staged[0]].skipped.append(f"{member.name} does nothing that is staged, and is left out.")
    return [_person(member, pairs[member], accounts[member], text, vocabulary) for member in staged]


def _note_mention(
    mention: Mention, acts: bool, text: str, cast: Cast, accounts: dict[Member | None, _Account], vocabulary: Vocabulary
) -> None:
    first = mention.phrases[0]
    if first.head.has("animal") and acts:
        raise PiGraphError(f"There is no body for {quoted(first.head.typed)}; only people are staged.")
    if first.kind == UNKNOWN and mention.subject and not acts and len(mention.phrases) == 1:
        accounts[None].skipped.append(f"{quoted(text[first.start : first.end])} is not staged.")
        return
    for member in cast.of([mention]):
        account = accounts[member]
        for phrase in mention.phrases:
            if mention.subject:
                account.spans.append((phrase.start, phrase.end))
            for word in phrase.words:
                account.hand = account.hand or _SIDES.get(word.spelling, "") * (" " in word.spelling)
                if word.has("manner"):
                    account.manner.append(word.tags["manner"])
                elif (
                    not word.has("role", "name", "title", "age", "years", "verb", "group")
                    and word.spelling not in (*member.words, *_SIDES)
                    and word is not phrase.head
                ):
                    account.skipped.append(f"{quoted(word.typed)} is not staged.")


def _note_clause(clause: Clause, meaning: Meaning, text: str, account: _Account, vocabulary: Vocabulary) -> None:
    said = quoted(text[clause.start : clause.end])
    account.spans.append((clause.start, clause.end))
    if clause.negated:
        account.skipped.append(f"{said} is negated, so it is not staged.")
        return
    parts = [
        phrase
        for phrase in (clause.part, *(c.phrase for c in clause.complements))
        if phrase and (phrase.kind == PART or (phrase.head.spelling in _SIDES and phrase.whose is not None))
    ]
    hands = [
        phrase for phrase in parts if phrase.kind != PART or vocabulary.lexicon.parts[phrase.head.tags["part"]].hand
    ]
    sides = [
        _SIDES[w.spelling]
        for w in (*(w for phrase in hands for w in phrase.words), *clause.words)
        if w.spelling in _SIDES
    ]
    for index, task in enumerate(meaning.tasks):
        account.tasks.append((task, sides[index] if index < len(sides) else ""))
        account.manner += [
            task.sense.manner,
            "edge" if task.phrase and task.phrase.portion == "edge" and task.sense.means == "sit" else "",
        ]
        if task.phrase and task.phrase.head.has("stand_in"):
            account.skipped.append(f"{quoted(task.phrase.head.typed)} is staged as a {task.noun}.")
    if sides and not meaning.tasks:
        account.hand = account.hand or sides[0]
    account.manner += [word.get("manner") or "" for word in clause.words]
    if not meaning.understood:
        account.skipped.append(f"{said} is not staged.")
    else:
        account.skipped += [
            f"{quoted(w.typed)} is not staged."
            for w in clause.words
            if not w.has("manner") and w.spelling not in _SIDES
        ]
        account.skipped += [
            f"{quoted(text[c.start : c.phrase.end])} is negated, so it is not staged."
            for c in clause.complements
            if c.negated
        ]
    for complement in meaning.unused:
        if complement.phrase not in hands:
            account.loose.append(complement)
            if meaning.understood:
                account.skipped.append(_landmark(complement, text))


def _landmark(complement: Complement, text: str) -> str:
    return f"{quoted(text[complement.start : complement.phrase.end])} is not staged."


def _pairs(account: _Account, things: list[Phrase], vocabulary: Vocabulary) -> dict[Action, str]:
    """Each pair, and the hand that is stated for it."""
    verbs = vocabulary.lexicon.verbs
    tasks = [task for task, _ in account.tasks]
    postures = [task for task in tasks if verbs[task.sense.means].posture and not task.implied]
    pairs: dict[Action, str] = {}
    for task, hand in account.tasks:
        verb, frame = task.sense.means, verbs[task.sense.means]
        if task.implied and (postures or any(other.noun == task.noun and not other.implied for other in tasks)):
            continue
        if not task.noun:
            # "Sits on the couch, dozing" is one posture, and "sits on the bed, then stands" is two.
            plain = (task.word is not None and (task.word.get("verb") or "").startswith(verb)) or verb == "stand"
            rivals = [
                t
                for t in (postures if frame.posture and not plain else tasks)
                if t is not task
                and not t.implied
                and (t.noun or not plain)
                and (t.sense.means == verb or (frame.posture and not plain))
            ]
            if any(t.noun or tasks.index(t) < tasks.index(task) for t in rivals):
                continue
        noun = task.noun or _unsaid(task, account, things, vocabulary)
        if noun:
            pairs[Action(verb, noun)] = pairs.get(Action(verb, noun)) or hand
        elif task.word:
            account.skipped.append(f"{quoted(task.word.typed)} has no object, so it is not staged.")
    return pairs


def _unsaid(task: Task, account: _Account, things: list[Phrase], vocabulary: Vocabulary) -> str:
    frame = vocabulary.lexicon.verbs[task.sense.means]
    others = [other for other, _ in account.tasks if other.noun]
    if frame.posture:
        places = [other.noun for other in others if other.implied]
        places += [
            c.phrase.head.tags["thing"]
            for c in account.loose
            if c.phrase.kind == THING and c.via == "on" and c.phrase.start < (task.word.start if task.word else 0)
        ]
        places += [
            other.noun
            for other in others
            if other.noun in frame.usual[:2]
            and vocabulary.lexicon.verbs[other.sense.means].posture
            and task.sense.means != "stand"
        ]
        places += [
            frame.beside[pair] for other in others if (pair := f"{other.sense.means}-{other.noun}") in frame.beside
        ]
        return next(iter(places), task.hint or frame.usual[0])
    mentioned = [other.noun for other in others] + [c.phrase.head.get("thing") or "" for c in account.loose]
    if frame.needs and not frame.taught:
        return ""
    liked = frame.usual[:2] if task.sense.means == "read" else frame.usual
    fitting = [noun for noun in liked if noun in mentioned]
    if not fitting and frame.needs and task.word:
        raise PiGraphError(f"{quoted(task.word.typed)} needs an object, such as {' or '.join(frame.usual[:3])}.")
    return next(iter(fitting), task.hint or frame.usual[0])


def _person(member: Member, pairs: dict[Action, str], account: _Account, text: str, vocabulary: Vocabulary) -> Person:
    hands = [hand for pair, hand in pairs.items() if vocabulary.lexicon.verbs[pair.verb].hands]
    first = hands[0] or ("left" if "right" in hands[1:2] else account.hand) if hands else ""
    spans: list[list[int]] = []
    for start, end in sorted(account.spans):
        # Spans that only a few small words part are one quotation.
        if (
            spans
            and len(text[spans[-1][1] : start].split()) <= 4
            and not set(text[spans[-1][1] : start]) & set(".!?\n") - set()
        ):
            spans[-1][1] = max(end, spans[-1][1])
        else:
            spans.append([start, end])
    source = " ... ".join(text[start:end] for start, end in spans)
    manner, skipped = (tuple(dict.fromkeys(filter(None, words))) for words in (account.manner, account.skipped))
    return Person(tuple(pairs), source, member.name, member.body, manner, first == "left", skipped)


def _nothing_to_stage(text: str, items: list[Mention | Clause], vocabulary: Vocabulary) -> PiGraphError:
    clauses = [item for item in items if isinstance(item, Clause) and not item.negated]
    for clause in clauses:
        for complement in clause.complements:
            if complement.phrase.kind == UNKNOWN and not complement.phrase.named:
                return vocabulary.refusal("object", complement.phrase.head.typed)
    return PiGraphError(
        f"Nothing in {quoted(text)} can be staged. Say who does what, as in 'A woman sits on the couch'."
    )
