"""The beats of the feet: coming, going, rising, turning and staying."""

from __future__ import annotations

import math
from dataclasses import replace

from ..errors import PiGraphError
from ..language.gaits import BACK, RUN, SIDE_STEPS, SNEAK, WALK
from ..language.goings import A_WAY, bounded, turn_of
from ..language.inflection import GERUND, PAST
from ..language.itinerary import Shift
from ..language.lexicon import DIRECT
from . import script
from .acts import AT_ONCE, Act, Beats, among, portable
from .glossary import listed
from .nouns import Part

SHORT_STEP = 0.5  # of a way's usual length, for "steps back"
_OWN = ("enter", "exit", "leave", "arrive", "depart")  # gaits in a sentence, which have their own beats here
_OUTWARD = {"out", "off", "outside", "upstairs", "home"}
_NEARER = {"over", "closer", "nearer", "away"}
_NEAR = ("at", "by", "beside", "front", "near")
_STEPS = ("step", "move", "edge", "inch", "shuffle", "stagger", "stumble", "take", "jump")
_FAR = ("away from", "past", "beyond", "like", "under", "above", "during", "despite")


def _ways(act: Act) -> list[str]:
    return [term.tags["way"] for term in act.rest.loose if term.has("way")]


def pace_of(act: Act, own: float = 1.0) -> float:
    pace = own * math.prod(float(way) for way in _ways(act) if way[0].isdigit())
    return bounded(pace)


def _is_way_out(part: Part) -> bool:
    return part.noun.head.has("room") or part.noun.category == "door"


def _through(act: Act, verb: str, gait: str = WALK, pace: float = 1.0) -> Beats:
    """An entrance or an exit, with those who come along, and where it leads."""
    stage = act.stage
    act.used += [part for part in act.rest.parts if _is_way_out(part)]
    if verb == script.EXIT and stage.inside.get(act.actor) is False:
        act.notes.append("They have left already.")
        return []
    beats = act.beat(verb, gait="" if gait == WALK else gait, pace=pace_of(act, pace), seconds=None)
    while verb == script.ENTER and (thing := act.thing(("with",), portable)):
        if not stage.things.known[key := act.key(thing, portable)].used:
            stage.bring(act.actor, key)
    beats += [replace(beats[0], actor=name, together=True) for name in act.people("with")]
    if verb == script.ENTER and (place := act.target("to")):
        beats += act.beat(gait, place, pace=beats[0].pace)
    return beats


def enter(act: Act) -> Beats:
    if any(not _is_way_out(part) for part in act.parts(DIRECT)):
        return None
    if act.meaning.phrase.endswith(" in") and "self" not in act.meaning.words and act.form != PAST:  # "is shown in"
        return None
    if act.meaning.phrase in ("appear", "arrive", "be back", "turn up"):
        if act.stage.inside.get(act.actor) or any(term.has("adjective") for term in act.rest.loose):
            return None
        if any(not (part.noun.category or _is_way_out(part)) for part in act.parts("at")):
            return None
    return _through(act, script.ENTER)


def leave(act: Act) -> Beats:
    if any(not _is_way_out(part) for part in act.parts(DIRECT)) or (
        act.meaning.phrase == "withdraw" and act.parts("to")
    ):
        return None
    inward = [part for part in act.parts("in", "near") if not _is_way_out(part)]
    return None if inward and act.meaning.phrase in ("disappear", "vanish") else _through(act, script.EXIT)


def _just_done(act: Act) -> script.ScriptBeat | None:
    """By someone else."""
    return next((b for b in reversed(act.stage.beats[-AT_ONCE:]) if not b.speech and b.actor != act.actor), None)


def follow(act: Act) -> Beats:
    """They do as the other did."""
    if any(not part.noun.is_person and part.noun.head.spelling != "them" for part in act.parts(DIRECT)):
        return None
    whom = act.people(DIRECT)
    last = _just_done(act)
    if verb := _crossing(act) or (last.verb if last and last.verb in (script.ENTER, script.EXIT) else ""):
        return _through(act, verb)
    place = act.target("to") or next(iter(whom), "") or (last.actor if last else "")
    return act.beat(WALK, place) if place else None


def again(act: Act) -> Beats:
    last = _just_done(act)
    if not last or last.object == act.actor:
        return None
    key, things = last.object, act.stage.things
    if key in things.known:
        noun = script.noun_of(key)
        key = things.usual(noun, act.actor) if portable(noun) else act.stage.seat(key, act.actor)
    return [replace(last, actor=act.actor, object=key, framing=None, together=False)]


def _crossing(act: Act) -> str:
    """Whether the words lead in or out."""
    inside = act.stage.inside.get(act.actor) and act.actor in act.stage.acted
    words, comes = act.words, act.meaning.phrase.startswith("come")
    rooms = {part.via: part.noun.head.spelling for part in act.rest.parts if part.noun.head.has("room")}
    doors = {part.via for part in act.rest.parts if part.noun.category == "door"}
    unseen = not act.stage.inside.get(act.actor)
    if words & {"in", "inside"} or (not inside and "in" in rooms) or (unseen and doors & {"through", "in"}):
        at_door = act.stage.places.get(act.actor) == "door"
        return script.ENTER if not inside or comes or at_door or "back" in words else ""
    if comes and "through" in doors:
        return script.ENTER
    here = (*act.stage.heading.casefold().split(), "room", "frame", "shot", "view")
    elsewhere = any(rooms[via].split()[0] not in here for via in rooms.keys() & {"in", "to"})
    if act.parts("to", "for") and not elsewhere:
        return ""
    out = any(part.said.startswith("out") for part in act.parts("from") if _is_way_out(part))
    if out or elsewhere or words & _OUTWARD or "through" in doors or rooms.keys() & {"from", "off"}:
        return script.ENTER if comes and not inside else script.EXIT
    return ""


def go(act: Act) -> Beats:
    phrase = act.meaning.phrase
    reaches = phrase in listed("going", "reaching") or phrase.endswith(" for")
    across = act.parts(DIRECT, "across", "around", "through")
    whole = [part for part in across if part.noun.head.has("room") or part.noun.category == "floor"]
    act.used += whole
    if phrase in _OWN or (act.parts(DIRECT) and not (reaches or (act.meaning.gait.escorts and act.people(DIRECT)))):
        return None
    gait, pace = _gait(act)
    if verb := _crossing(act) or _bare_crossing(act):
        return _through(act, verb, gait if gait in act.stage.company.glossary.gaits.behaviours else WALK, pace)
    if phrase == "join" and (seat := act.thing(("on",), among("seats"))):
        act.people(DIRECT)
        return act.beat("sit", act.key(seat))
    weak = phrase in listed("going", "weak")
    near = [part.via for part in act.parts(*_NEAR) if part.said not in _FAR and not weak]
    if _returns(act) and any(part.noun.category and portable(part.noun.category) for part in act.parts("to")):
        return None  # "goes back to his book"
    if place := act.target("to", "for", *[DIRECT] * reaches, *near):
        return _gone(act, gait, pace, place)
    way = _way(act)
    plain = phrase in listed("going", "plain") or phrase == gait or whole or (_is_bare(act) and act.words & _NEARER)
    if weak or _is_figure(act) or not (plain or (way and (_is_step(act) or act.meaning.gait.way))):
        return None
    if not way:
        return _gone(act, gait, pace)
    length = act.metres or A_WAY[way] * (SHORT_STEP if phrase == "step" else 1)
    by = Shift({"ahead": length, "back": -length}.get(way, 0.0), {"left": length, "right": -length}.get(way, 0.0))
    sideways = {"back": BACK, **SIDE_STEPS}.get(way, "")
    return _gone(act, sideways if sideways in act.stage.company.glossary.gaits.behaviours else gait, pace, by=by)


def go_somehow(act: Act) -> Beats:
    """A verb that is not known is a walk if it leads over to something, or into or out of the room."""
    known = act.predicate.lemma in act.stage.company.glossary.meanings
    lexicon = act.stage.company.glossary.gaits.vocabulary.lexicon
    way = [part for part in act.parts(DIRECT) if part.noun.head.spelling == "way"]
    act.used += way
    over = bool(act.words & {"over", "across"} and act.parts("to"))
    through = any(part.said in ("into", "out of") and part.noun.head.spelling == "room" for part in act.rest.parts)
    mood = "mood" in lexicon.words.get(act.predicate.lemma, {})
    if not (way or ((over or through) and not known and not mood)) or not (beats := go(act)):
        return None
    act.notes.append("It is staged as a plain walk.")
    return beats


def _gone(act: Act, gait: str, pace: float, place: str = "", by: Shift | None = None) -> Beats:
    try:
        act.stage.company.glossary.gaits.available(gait, act.meaning.phrase)
    except PiGraphError as error:
        act.notes.append(str(error))
        return []
    return act.beat(gait, place, pace=pace_of(act, pace), by=by)


def _gait(act: Act) -> tuple[str, float]:
    """The behaviour, and its pace."""
    gait = act.meaning.gait
    if gait.otherwise and gait.means not in act.stage.company.glossary.gaits.behaviours:
        act.notes.append(f"{act.meaning.phrase!r} is staged as a plain {gait.otherwise}.")
        return gait.otherwise, gait.pace
    said = (way for way in _ways(act) if way in (SNEAK, RUN) and gait.means == WALK)
    return next(said, gait.means), 1.0 if gait.otherwise else gait.pace


def _bare_crossing(act: Act) -> str:
    """Someone who is out "returns", and someone "goes"."""
    inside, phrase = act.stage.inside.get(act.actor), act.meaning.phrase
    if _returns(act) and not (inside or _is_step(act) or act.meaning.gait.way) and (_is_bare(act) or inside is False):
        return script.ENTER
    leaves = phrase in ("go", "flee", "bolt") and not act.words & {"over", "back", "closer", "around"}
    return script.EXIT if leaves and _is_bare(act) else ""


def _returns(act: Act) -> bool:
    return act.meaning.phrase.endswith(("return", " back")) or "back" in act.words


def _is_bare(act: Act) -> bool:
    described = any(term.has("adjective") or not term.tags for term in act.rest.loose if not term.adverb)
    return not act.rest.parts and not described


def _is_step(act: Act) -> bool:
    return act.meaning.phrase in _STEPS or bool(act.metres)


def _is_figure(act: Act) -> bool:
    """As in "walks into a trap" and "runs cold"."""
    nouns = [part.noun for part in act.parts("through", "in", "on", "from", "over")]
    abstract = any(not (noun.category or noun.is_person or noun.head.has("room", "setting")) for noun in nouns)
    return abstract or any(term.has("adjective") and not term.has("way") for term in act.rest.loose)


def _way(act: Act) -> str:
    """A key of A_WAY, if one is said. To step back is to go backwards, but to walk back is not."""
    ways = [*_ways(act), act.meaning.gait.way]
    if "back" in ways or (_is_step(act) and _returns(act)):
        return "back"
    return next((way for way in ways if way in A_WAY), "left" if "aside" in ways else "ahead" * bool(act.metres))


def rise(act: Act) -> Beats:
    phrase = act.meaning.phrase
    origin = act.thing(("from", "off", DIRECT), lambda noun: among("seats")(noun) or among("surfaces")(noun))
    if act.parts(DIRECT) or (phrase == "rise" and act.parts("to")):
        return None
    if not origin and (phrase.endswith((" out", " off")) or (phrase == "stand" and _is_standing(act))):
        return None
    act.key(origin)
    return act.beat(script.STAND_UP)


def _is_standing(act: Act) -> bool:
    """Whether "stands" says how they are, and not that they get up."""
    seat = act.stage.seats.get(act.actor)
    if seat == "" or act.form == GERUND or act.parts(*_NEAR, "in"):
        return True
    introduced = act.actor not in act.stage.inside and any(noun.head.typed.isupper() for noun in act.predicate.subjects)
    more = act.rest.parts or any(not term.adverb and term.spelling not in ("too", "again") for term in act.rest.loose)
    return introduced or bool(more and not seat)


def stay(act: Act) -> Beats:
    """A place to be: "stands by the window"."""
    if act.meaning.phrase == "be" and (
        act.parts(DIRECT) or any(among("surfaces")(part.noun.category) for part in act.parts("at"))
    ):
        return None
    near = [part.via for part in act.parts(*_NEAR, "over") if part.said not in _FAR]
    door = act.thing(("in", "on"), lambda noun: noun == "door")
    place = act.key(door) or (act.target(*near) if act.meaning.phrase != "be" else act.key(act.thing(near)))
    return act.beat("stand", place) if place else None


def wait(act: Act) -> Beats:
    if act.parts(DIRECT) or act.meaning.phrase in ("stay", "remain", "idle"):
        return None
    return act.beat(script.WAIT)


def turn(act: Act) -> Beats:
    faces = act.meaning.phrase in ("face", "round on")
    if act.meaning.phrase == "turn back on":
        act.used += act.parts(DIRECT)
        return act.beat(script.TURN, by=Shift(turn=math.pi))
    if place := act.target(*((DIRECT,) if faces else ("to", "front"))):
        return act.beat(script.TURN, place)
    odd = any(
        not (term.has("way", "filler") or term.adverb) or term.spelling in ("on", "off", "over", "in")
        for term in act.rest.loose
    )
    if faces or odd or act.parts(DIRECT, "to", "in", "on", "off") or (act.meaning.phrase == "swing" and not act.words):
        return None
    return act.beat(script.TURN, by=turn_of(_ways(act)))
