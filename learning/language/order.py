"""The order in which a text's clauses happen, from the words that join them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .inflection import GERUND
from .syntax import Clause
from .terms import Term, Terms

THEN, WITH, AND, STOP = "then", "with", "and", "stop"
_LATER = ("then", "and then", "before", "after", "until", "later", "next", "finally", "afterwards", "afterward", "once")
_LATER_PHRASES = ("at last", "moments later")
_WHILE = ("while", "whilst", "as")
_AT_ONCE = (*_WHILE, "meanwhile", "meantime", "at the same time", "all the while")
_LEADS = ("before", "after", "once", "when")


class Turn(NamedTuple):
    clause: Clause
    link: str  # to the one before: THEN, WITH, AND, or STOP for a new sentence with no word of order
    meanwhile: bool = False  # it is said to go on beside what the others do, or to be going on already


def in_order(clauses: Sequence[Clause], terms: Terms) -> list[Turn]:
    """As written, but for "before A, B" and "A after B"."""
    starts = [clause.verb.start if clause.verb else clause.start for clause in clauses]
    groups: list[list[Turn]] = []
    held: list[Turn] = []  # what a sentence begins with, after `before`
    leading, spans, during = "", False, None  # `during` is the last clause, if a word such as `while` governs it
    for clause, low, high in zip(clauses, [-1, *starts], starts, strict=False):
        between = [term for term in terms if low < term.start < high]
        stops = [index for index, term in enumerate(between) if term.get("joint") in ("stop", "bar")]
        between, opens = between[stops[-1] + 1 :] if stops else between, bool(stops) or low < 0
        words, joined = {term.spelling for term in between}, any(term.has("joint") for term in between)
        lead = next((word for word in _LEADS if word in words and "that" not in words), "")
        link = _link(clause, between, opens)
        spans = bool(words.intersection(_WHILE)) if opens else spans  # "As he runs to her, she turns."
        lasts = during is not None and not opens and (spans or during.subjects == clause.subjects)
        during = clause if link != THEN and (lasts or words.intersection(_AT_ONCE)) else None
        turn = Turn(clause, link, link != THEN and bool(during or not clause.verb or clause.verb.form == GERUND))
        if leading and (opens or any(term.typed == "," or term.has("pronoun") for term in between)):
            turn, leading = turn if opens else Turn(clause, THEN), ""
        if opens and held:
            groups, held = [*groups, held], []
        if lead and (opens or words & {"then", "and then", "and"}):
            leading = lead
        if leading == "before":
            held.append(turn)
        elif lead in ("after", "once", "when") and groups and not leading:
            last = groups.pop()
            groups += [[Turn(clause, last[0].link)], [Turn(last[0].clause, THEN), *last[1:]]]
        elif groups and not opens and (not joined or turn.link == WITH or not clause.verb):
            groups[-1].append(turn)
        else:
            groups.append([turn])
    return [turn for group in (*groups, held) for turn in group]


def with_gestures_last(turns: Sequence[Turn], terms: Terms, alike: Callable[[Clause, Clause], bool]) -> list[Turn]:
    """A gesture follows what it is made during, linked by WITH. `alike` is for clauses about the same people."""
    ordered, during = list(turns[:1]), False
    for before, turn in pairwise(turns):
        first, second = (bool(each.clause.verb and each.clause.verb.has("gesture")) for each in (before, turn))
        overlap = (first or second) and alike(before.clause, turn.clause) and _overlap(before, turn, terms)
        if not overlap or second or during:
            ordered.append(turn._replace(link=WITH) if overlap and second else turn)
        else:  # "waves as he walks"
            gesture = ordered.pop()
            ordered += [gesture._replace(clause=turn.clause), Turn(gesture.clause, WITH, gesture.meanwhile)]
        during = overlap and second and not first and not (before.clause.verb and before.clause.verb.has("mood"))
    return ordered


def _overlap(before: Turn, turn: Turn, terms: Terms) -> bool:
    low, high = (each.clause.verb.start if each.clause.verb else each.clause.start for each in (before, turn))
    joints = {term.get("joint") for term in terms if low < term.start < high}
    first, second = (not each.clause.verb or each.clause.verb.form == GERUND for each in (before, turn))
    if turn.clause.verb and turn.clause.verb.has("during"):
        return True
    if turn.link != AND:
        return turn.link == WITH
    return first and second if "and" in joints else first or before.link == WITH  # "As he walks, he waves"


def _link(clause: Clause, between: Sequence[Term], opens: bool) -> str:
    words = {term.spelling for term in between}
    if words.intersection(_LATER + _LATER_PHRASES) or "when" in words:
        return THEN
    if words.intersection(_AT_ONCE):
        return WITH
    if opens:
        return STOP
    hangs = not clause.verb or (clause.verb.form == GERUND and not words & {"and", "is", "are", "was", "were"})
    return WITH if hangs else AND
