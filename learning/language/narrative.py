"""English to each person's deeds, in the order in which they happen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise, zip_longest

from ..errors import PiGraphError
from .accounts import Account
from .asides import DELAY, PAUSE, SECONDS, Aside, owner_of, read_asides
from .cast import Cast
from .clauses import read_clauses
from .descriptions import Member
from .english import introduce
from .errands import STANDING, Errands
from .gaits import RISE, TURN, WAIT, WALK, Gaits
from .gesturing import Gesturing
from .goings import Going
from .itinerary import Cue, Deed, Itinerary, key_of
from .lexicon import DIRECT
from .meaning import Meaning, meaning_of
from .order import AND, THEN, WITH, Turn, in_order, with_gestures_last
from .phrases import CONTENT, IT, PERSON, THING, UNKNOWN, Phrase
from .stays import Stay
from .syntax import Clause, Complement, Mention
from .terms import Term, Terms
from .vocabulary import quoted

STOPPING = 1.0  # s for which someone stops
_RETIRING = ("go to bed", "go to sleep")  # postures that are gone to
_COUNTS = ("twice",)  # only a gesture is repeated


def read_narrative(text: str, gaits: Gaits) -> list[Itinerary]:
    terms, asides = read_asides(text, gaits.vocabulary, gaits.signs)
    items = read_clauses(terms)
    clauses = [item for item in items if isinstance(item, Clause)]
    for before, clause in pairwise(clauses):  # "walks to the couch, to the table and back to the bed"
        verbless = not clause.verb or (clause.verb.spelling == "back" and clause.subjects == before.subjects)
        goes_on = verbless and not (clause.part or clause.topic) and any(one.via == "to" for one in clause.complements)
        if goes_on and before.verb and before.verb.has("gait"):
            clause.verb = replace(
                before.verb, start=clause.start, end=clause.start, tags={**before.verb.tags, "form": ""}
            )
    story = _Story(text, gaits, terms)
    for aside in asides:
        story.asides[owner_of(aside, clauses, terms)].append(aside)
    story.meet(items)
    for turn in with_gestures_last(in_order(clauses, terms), terms, story.alike):
        story.play(turn)
    return story.itineraries()


@dataclass
class _Story:
    text: str
    gaits: Gaits
    terms: Terms
    cast: Cast = field(default_factory=Cast)
    asides: dict[Clause | None, list[Aside]] = field(default_factory=lambda: defaultdict(list))
    things: dict[Clause, list[Phrase]] = field(default_factory=dict)  # mentioned before it, the likeliest `it` last
    people: dict[int, list[Member]] = field(default_factory=dict)  # whom a phrase may mean, by where it starts
    errands: dict[Member, Errands] = field(default_factory=dict)
    latest: list[Member] = field(default_factory=list)  # who acted last
    comers: dict[str, list[Cue]] = field(default_factory=dict)  # by key: arrivals that they have not yet waited for
    addressed: dict[str, str] = field(default_factory=dict)  # by key: who last made a gesture at them
    left_handed: set[Member] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.lexicon = self.gaits.vocabulary.lexicon
        self.accounts: dict[Member | None, Account] = defaultdict(lambda: Account(self.text, self.lexicon))

    def meet(self, items: Sequence[Mention | Clause]) -> None:
        """Who is who, and what `it` is, go by the order of the words."""
        acting = {mention for item in items if isinstance(item, Clause) for mention in item.subjects}
        things: list[Phrase] = []
        for item in items:
            if isinstance(item, Mention):
                introduce(item, item in acting, self.cast, self.accounts)
                self.people |= {phrase.start: self.cast.mentions.get(item, []) for phrase in item.phrases}
                continue
            members, self.things[item] = self.cast.of(item.subjects), things[:]
            phrases = [each for each in (item.topic, *(one.phrase for one in item.complements), item.part) if each]
            for phrase in phrases:
                if (
                    phrase.kind == PERSON
                    and not phrase.words
                    and item.verb
                    and item.verb.has("gait", "still", "gesture")
                ):
                    self.people[phrase.start] = self._pronoun(phrase, members)
                elif len(members) == 1:
                    self.cast.owns(members[0], phrase.whose or "")
            if item.verb and len(members) == 1:
                self.cast.owns(members[0], item.verb.get("whose") or "")
            things += [phrase for phrase in reversed(phrases) if phrase.kind in (THING, UNKNOWN, CONTENT)]

    def alike(self, one: Clause, other: Clause) -> bool:
        return self.cast.of(one.subjects) == self.cast.of(other.subjects)

    def play(self, turn: Turn) -> None:
        clause, members = turn.clause, self.cast.of(turn.clause.subjects)
        if not members or clause.negated:
            self.accounts[members[0] if members else None].add(clause, Meaning(understood=False))
            return
        before = next((other for other in reversed(self.latest) if other not in members), None)
        own = {member: self.errands.setdefault(member, Errands(self.lexicon)) for member in members}
        earlier = {member: [deed.to for deed in errands.deeds] for member, errands in own.items()}
        for member, errands in own.items():
            if turn.link == THEN and before and member not in self.latest and self.errands[before].deeds:
                errands.expect(self.errands[before].cue(self._key(before)))
            self._receive(member, turn)
            for aside in self.asides[clause]:
                if aside.kind == DELAY:
                    errands.wait(float(aside.value), self.text[aside.start : aside.end])
            self._act(member, errands, turn)
            for aside in (aside for aside in self.asides[clause] if aside.kind == PAUSE):
                errands.wait(float(aside.value), self.text[aside.start : aside.end])
        self.latest = members
        gait = self.gaits.by_verb.get(clause.verb.get("gait") or "") if clause.verb else None
        for member in () if gait and gait.trails else members:
            self._announce(member, earlier[member])

    def itineraries(self) -> list[Itinerary]:
        """Whoever is only gone to or waved at stands there. Those who are left out are reported with the first."""
        deeds = {member: errands.deeds for member, errands in self.errands.items() if errands.deeds}
        if not deeds:
            words = quoted(self.text.strip().rstrip("."))
            why = next((f" {note}" for account in self.accounts.values() for note in account.skipped), "")
            hint = "Say who does what: 'She walks to the couch and sits'."
            raise PiGraphError(f"Nothing to animate in {words}.{why} {hint}")
        ends, notes = (
            {end for own in deeds.values() for deed in own for end in (deed.to, *deed.targets)},
            self.accounts[None],
        )
        unread: list[Aside | Term] = [*self.asides[None], *(term for term in self.terms if term.spelling in _COUNTS)]
        for each in unread:
            notes.skip(each.start, each.end)
        for member in (member for member in self.cast.members if member not in deeds):
            if self._key(member) in ends:
                deeds[member] = [Deed(actions=(STANDING,))]
            else:
                notes.skipped += self.accounts[member].skipped
                notes.skipped += [f"{member.name} does nothing that is staged, and is left out."] * bool(member.name)
        found: list[Itinerary] = []
        for member in (member for member in self.cast.members if member in deeds):
            skipped = tuple(dict.fromkeys(self.accounts[member].skipped + ([] if found else notes.skipped)))
            left = member in self.left_handed or self.accounts[member].side == "left"
            found.append(Itinerary(self._key(member), tuple(deeds[member]), member.name, member.body, left, skipped))
        return found

    def _announce(self, member: Member, earlier: Sequence[str]) -> None:
        """Notes whom they have set out for. `earlier` is where their deeds led before this clause."""
        for done, (deed, before) in enumerate(zip_longest(self.errands[member].deeds, earlier), 1):
            if deed.gait and deed.to != before:
                self.comers.setdefault(deed.to, []).append(Cue(self._key(member), done))

    def _receive(self, member: Member, turn: Turn) -> None:
        """Whoever is gone to does what is said of them next once the other is there."""
        by_key = {self._key(other): errands for other, errands in self.errands.items()}
        for cue in () if turn.meanwhile else self.comers.pop(self._key(member), ()):
            self.errands[member].expect(by_key[cue.actor].cue(*cue))

    def _act(self, member: Member, errands: Errands, turn: Turn) -> None:
        clause, verb, account = turn.clause, turn.clause.verb, self.accounts[member]
        asides = [aside for aside in self.asides[clause] if aside.kind not in (DELAY, PAUSE)]
        source = self.text[
            min([clause.start, *(a.start for a in asides)]) : max([clause.end, *(a.end for a in asides)])
        ]
        seconds = next((float(aside.value) for aside in asides if aside.kind == SECONDS), None)
        if verb and verb.has("gesture"):
            reading = Gesturing(clause, verb, asides, self.gaits, account, partial(self._all_named, clause, member))
            return self._gesture(member, reading, turn, source)
        still, meaning = verb.get("still") if verb else None, self._meaning(clause)
        named = partial(self._named, clause=clause, member=member)
        if verb and not meaning and (verb.has("gait") or still == TURN):
            going = Going(clause, verb, asides, self.gaits, account, named, errands.earlier_place)
            return self._go(going, errands, source, turn.link == WITH)
        for aside in (aside for aside in asides if aside.kind != SECONDS and not (still and aside.value == "plain")):
            account.skip(aside.start, aside.end)
        if meaning and errands.under_way and turn.link == WITH and member in self.latest:
            account.skip(clause.start, clause.end, "is staged where they arrive, and not on the way")
        stay = Stay(clause, self.gaits, account, errands, named, source)
        if meaning:
            self._pose(member, stay, turn, meaning)
            self._bring(stay, meaning)
        elif verb and still == RISE:
            stay.rise()
        elif verb:
            stay.wait(partial(self._cue, member=member))
            seconds = seconds or (STOPPING if verb.get("verb") in ("stop", "halt", "pause", "hesitate") else None)
        if (errands.deeds and seconds) if meaning else (seconds or still == WAIT):
            errands.wait(seconds, source)
        return None

    def _gesture(self, member: Member, reading: Gesturing, turn: Turn, source: str) -> None:
        """The rest of its clause may give a pose: "waves from the couch". Whoever it is aimed at acts after it."""
        gesture, errands, key = reading.gesture(), self.errands[member], self._key(member)
        if reading.verb.has("replies") and not gesture.targets and key in self.addressed:
            gesture = replace(gesture, targets=(self.addressed[key],))
        if reading.rest:
            rest = Clause(turn.clause.subjects, turn.clause.start, turn.clause.end, complements=reading.rest)
            stay = Stay(
                rest,
                self.gaits,
                reading.account,
                errands,
                partial(self._named, clause=turn.clause, member=member),
                source,
            )
            self._pose(member, stay, Turn(rest, AND), meaning_of(rest, self.things[turn.clause], self.gaits.vocabulary))
        errands.gesture(gesture, source, meanwhile=turn.link == WITH and member in self.latest)
        together = [self._key(other) for other in self.cast.of(turn.clause.subjects)]
        for target in (target for target in gesture.targets if target not in together):
            self.addressed[target] = key
            self.comers.setdefault(target, []).append(Cue(key, len(errands.deeds)))

    def _meaning(self, clause: Clause) -> Meaning | None:
        """As in a snapshot, unless it goes, waits, turns or gets up: one may also run a hand along a table."""
        verb = clause.verb
        if not verb or not verb.has("gait", "still") or clause.topic:
            return meaning_of(clause, self.things[clause], self.gaits.vocabulary)
        if verb.get("still") == RISE:
            return None
        try:
            meaning = meaning_of(clause, self.things[clause], self.gaits.vocabulary)
        except PiGraphError:
            if verb.get("still") == TURN and any(one.via in (DIRECT, "on", "off") for one in clause.complements):
                raise
            return None
        said = [task for task in meaning.tasks if task.word or verb.get("still") == WAIT]
        return meaning if said else None

    def _go(self, going: Going, errands: Errands, source: str, meanwhile: bool) -> None:
        if going.verb.get("still") == TURN:
            if going.clause.complements or self.text[going.verb.end :].lower().split()[:2] == ["to", "face"]:
                return going.account.skip(going.clause.start, going.clause.end)
            return errands.add(going.turn(source))
        deeds = going.deeds(source)
        last = errands.deeds[-1] if errands.under_way else Deed()
        if last.gestures and meanwhile and not (deeds[0].to or deeds[0].by):  # "walks off, waving as he goes"
            return None
        if going.origin and going.origin != errands.place:
            errands.add(Deed(deeds[0].gait if errands.deeds else "", going.origin, source=source))
        for deed in deeds:
            aimless = errands.under_way and not (errands.deeds[-1].to or errands.deeds[-1].by)
            if aimless and deed.to and errands.deeds[-1].gait == deed.gait:  # "crosses the room and goes to the table"
                begun = errands.deeds.pop()
                errands.add(replace(deed, after=begun.after, gestures=begun.gestures))
            else:
                errands.add(deed)
        if going.resumes and (seat := errands.earlier_posture):
            errands.deeds[-1] = replace(errands.deeds[-1], to=seat.noun, actions=(seat,))
        for led in (member for member in self.cast.members if self._key(member) in going.led):
            for deed in deeds:
                self.errands.setdefault(led, Errands(self.lexicon)).add(deed)
        return None

    def _pose(self, member: Member, stay: Stay, turn: Turn, meaning: Meaning) -> None:
        """The place that they are at is the object that goes unsaid, if it suits."""
        account, clause, errands = Account(self.text, self.lexicon), turn.clause, stay.errands
        account.add(clause, meaning)
        mentioned = [errands.place, *(a.noun for deed in errands.deeds[-1:] for a in deed.actions)]
        for noun in filter(None, mentioned):
            head = Term(noun, 0, 0, noun, {"thing": noun})
            account.loose.append(Complement("on", Phrase(THING, head, (head,), 0, 0), 0))
        actions, left_handed = account.pairs()
        self.left_handed |= {member} if left_handed else set()
        self.accounts[member].skipped += account.skipped
        manner = tuple(filter(None, (*account.manner, *self.accounts[member].manner)))
        landmark = next((one for one in meaning.unused if one.phrase.noun and one.via in ("at", "by", "beside")), None)
        if actions == (STANDING,) and landmark:
            stay.stand_at(landmark)
        elif actions or (manner and errands.deeds and errands.deeds[-1].actions):
            if actions and clause.verb and clause.verb.get("verb") in _RETIRING and not errands.under_way:
                errands.add(Deed(WALK, actions[0].noun, source=stay.source))
            errands.pose(actions, manner, stay.source, later=turn.link not in (AND, WITH) and bool(actions))
        elif manner:
            self.accounts[member].manner += manner

    def _bring(self, stay: Stay, meaning: Meaning) -> None:
        """Whoever takes something to a place goes there with it."""
        held = any(task.sense.means == "grasp" and task.word for task in meaning.tasks)
        for one in meaning.unused if held else ():
            if one.via == "to" and (end := stay.named(one.phrase)):
                stay.account.staged(one.start, one.phrase.end)
                stay.errands.add(Deed(WALK, end, source=stay.source))

    def _cue(self, phrase: Phrase, member: Member) -> Cue | None:
        """The end of all that the person whom it means has done so far."""
        other = next((other for other in self.people.get(phrase.start, ()) if other is not member), None)
        return self.errands[other].cue(self._key(other)) if other and other in self.errands else None

    def _named(self, phrase: Phrase, clause: Clause, member: Member | None) -> str:
        if phrase.kind == IT:
            return next((thing.noun for thing in reversed(self.things[clause]) if thing.noun), "")
        others = [other for other in self.people.get(phrase.start, ()) if other is not member]
        return self._key(others[0]) if others else phrase.noun

    def _all_named(self, clause: Clause, member: Member, phrase: Phrase) -> list[str]:
        """One may wave at several."""
        people = self.people.get(phrase.start, [])
        if phrase.head.spelling in ("them", "everyone", "everybody") and not (
            phrase.kind == IT and self.things[clause]
        ):
            people = [other for other in self.cast.members if other not in self.cast.of(clause.subjects)]
        keys = [self._key(other) for other in people if other is not member]
        return keys or list(filter(None, [self._named(phrase, clause, member)]))

    def _pronoun(self, phrase: Phrase, subjects: list[Member]) -> list[Member]:
        """`him`, `her` or `each other`, as where someone goes. It may be someone new."""
        sex = {"him": "male", "her": "female"}.get(phrase.head.spelling)
        if not sex:
            return subjects if len(subjects) > 1 else []
        head = replace(phrase.head, tags={"pronoun": sex})
        beside = tuple(mention for mention, found in self.cast.mentions.items() if found and found[0] in subjects)
        return self.cast.of([Mention([Phrase(PERSON, head, (), head.start, head.end)], subject=False, beside=beside)])

    def _key(self, member: Member) -> str:
        return key_of(self.cast.members.index(member))
