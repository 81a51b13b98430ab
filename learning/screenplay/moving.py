"""The beats of the feet: coming, going, rising, turning and staying."""

from __future__ import annotations

import math
from dataclasses import replace

from ..errors import PiGraphError
from ..language.gaits import BACK, RUN, SIDE_STEPS, SNEAK, WALK
from ..language.goings import A_WAY, PACES
from ..language.itinerary import Shift
from ..language.lexicon import DIRECT
from . import script
from .acts import Act, Beats, among, portable
from .glossary import listed
from .nouns import Part

_NEAR = ("at", "by", "beside", "front", "near")
_STEPS = ("step", "move", "edge", "inch", "shuffle", "stagger", "stumble", "take", "jump")
_FAR = ("away from", "past", "beyond", "like", "under", "above", "during", "despite")


def _ways(act: Act) -> list[str]:
    return [term.tags["way"] for term in act.rest.loose if term.has("way")]


def pace_of(act: Act, own: float = 1.0) -> float:
    pace = own * math.prod(float(way) for way in _ways(act) if way[0].isdigit())
    return round(min(max(pace, PACES[0]), PACES[1]), 3)


def _is_way_out(part: Part) -> bool:
    return part.noun.head.has("room") or part.noun.category == "door"


def _through(act: Act, verb: str, gait: str = WALK, pace: float = 1.0) -> Beats:
    """An entrance or an exit, with those who come along, and where it leads."""
    stage = act.stage
    act.used += [part for part in act.rest.parts if _is_way_out(part)]
    beats = act.beat(verb, gait="" if gait == WALK else gait, pace=pace_of(act, pace), seconds=None)
    if verb == script.ENTER and stage.cast.get(act.actor) is None:
        stage.see(act.actor, entering=True)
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
    if act.meaning.phrase in ("appear", "arrive", "be back", "turn up"):
        if act.stage.inside.get(act.actor) or any(term.has("adjective") for term in act.rest.loose):
            return None
        if any(not (part.noun.category or _is_way_out(part)) for part in act.parts("at")):
            return None
    return _through(act, script.ENTER)


def leave(act: Act) -> Beats:
    if any(not _is_way_out(part) for part in act.parts(DIRECT)):
        return None
    inward = [part for part in act.parts("in", "near") if not _is_way_out(part)]
    return None if inward and act.meaning.phrase in ("disappear", "vanish") else _through(act, script.EXIT)


def follow(act: Act) -> Beats:
    """They do as the other did."""
    if any(not part.noun.is_person and part.noun.head.spelling != "them" for part in act.parts(DIRECT)):
        return None
    whom = act.people(DIRECT)
    last = next((beat for beat in reversed(act.stage.beats[-4:]) if not beat.speech and beat.actor != act.actor), None)
    if verb := _crossing(act) or (last.verb if last and last.verb in (script.ENTER, script.EXIT) else ""):
        return _through(act, verb)
    place = act.target("to") or next(iter(whom), "") or (last.actor if last else "")
    return act.beat(WALK, place) if place else None


def again(act: Act) -> Beats:
    last = next((beat for beat in reversed(act.stage.beats[-4:]) if not beat.speech and beat.actor != act.actor), None)
    if not last or last.object == act.actor:
        return None
    key, things = last.object, act.stage.things
    if key in things.known:
        noun = script.noun_of(key)
        key = things.usual(noun, act.actor) if portable(noun) else act.stage.seat(key, act.actor)
    return [replace(last, actor=act.actor, object=key, framing=None, together=False)]


def _crossing(act: Act) -> str:
    """Whether the words lead in or out."""
    inside, words = act.stage.inside.get(act.actor), act.words
    rooms = {part.via: part.noun.head.spelling for part in act.rest.parts if part.noun.head.has("room")}
    doors = {part.via for part in act.rest.parts if part.noun.category == "door"}
    if words & {"in", "inside"} or (not inside and ("in" in rooms or doors & {"through", "in"})):
        return "" if inside and act.meaning.phrase != "come" and "back" not in words else script.ENTER
    elsewhere = any(
        rooms[via] not in (*act.stage.heading.casefold().split(), "room") for via in rooms.keys() & {"in", "to"}
    )
    if act.parts("to", "for") and not elsewhere:
        return ""
    if words & {"out", "off", "outside", "upstairs", "home"} or "through" in doors or elsewhere:
        return script.ENTER if not inside and act.meaning.phrase == "come" else script.EXIT
    if "from" in doors or rooms.keys() & {"from", "off"}:
        said = {part.said for part in act.rest.parts}
        return (
            ""
            if said == {"from"} and doors
            else script.ENTER
            if not inside and act.meaning.phrase == "come"
            else script.EXIT
        )
    return ""


def go(act: Act) -> Beats:
    gait, phrase, stage = act.meaning.gait, act.meaning.phrase, act.stage
    reaches = phrase in listed("going", "reaching") or phrase.endswith(" for")
    whole = [
        part
        for part in act.parts(DIRECT, "across", "around", "through")
        if part.noun.head.has("room") or part.noun.category == "floor"
    ]
    act.used += whole
    if (act.parts(DIRECT) and not reaches and not (gait.escorts and act.people(DIRECT))) or phrase in (
        "enter",
        "exit",
        "leave",
        "arrive",
        "depart",
    ):
        return None
    ways = [*_ways(act), gait.way]
    means = next((way for way in ways if way in (SNEAK, RUN) and gait.means == WALK), gait.means)
    behaviours = stage.company.glossary.gaits.behaviours
    if means not in behaviours and gait.otherwise:
        act.notes.append(f"{phrase!r} is staged as a plain {gait.otherwise}.")
        means = gait.otherwise
    pace = 1.0 if gait.otherwise and means == gait.means else gait.pace
    bare = not act.rest.parts and not any(
        term.has("adjective") or not term.tags for term in act.rest.loose if not term.adverb
    )
    verb = _crossing(act)
    returns = phrase.endswith(("return", " back")) or "back" in act.words
    if (
        not verb
        and returns
        and not stage.inside.get(act.actor)
        and not act.metres
        and (bare or stage.inside.get(act.actor) is False)
        and phrase not in _STEPS
        and not gait.way
    ):
        verb = script.ENTER
    if (
        not verb
        and bare
        and phrase in ("go", "flee", "bolt")
        and (stage.inside.get(act.actor) or act.predicate.verb.spelling != "gone")
        and not act.words & {"over", "back", "closer", "around"}
    ):
        verb = script.EXIT
    if verb:
        return _through(act, verb, means if means in behaviours else WALK, pace)
    if phrase == "join" and (seat := act.thing(("on",), among("seats"))):
        act.people(DIRECT)
        return act.beat("sit", act.key(seat))
    near = [part.via for part in act.parts(*_NEAR) if part.said not in _FAR and phrase not in listed("going", "weak")]
    place = act.target("to", "for", *[DIRECT] * reaches, *near)
    if (
        phrase in ("go", "return", "go back", "come back")
        and place in stage.things.known
        and portable(script.noun_of(place))
        and returns
    ):
        return None  # "goes back to his book"
    if not place and bare and act.words & {"over", "closer", "nearer"} and phrase not in listed("going", "weak"):
        return act.beat(means, pace=pace_of(act, pace)) if means in behaviours else None
    stepped = phrase in _STEPS or bool(act.metres)
    way = "back" if "back" in ways or (stepped and "back_or_again" in ways) else ""
    way = way or next((way for way in ways if way in A_WAY), "left" if "aside" in ways else "ahead" * bool(act.metres))
    figure = any(
        not (part.noun.category or part.noun.is_person or part.noun.head.has("room", "setting"))
        for part in act.parts("through", "in", "on", "from", "over")
    )
    plain = (phrase in listed("going", "plain") or phrase == means or bool(whole) or "away" in act.words) and not figure
    if not place and (phrase in listed("going", "weak") or not (plain or (way and (stepped or gait.way)))):
        return None
    if not place and any(term.has("adjective") and not term.has("way") for term in act.rest.loose):
        return None
    by = None
    if way and not place:
        length = act.metres or A_WAY[way] / (2 if phrase == "step" else 1)
        by = Shift({"ahead": length, "back": -length}.get(way, 0.0), {"left": length, "right": -length}.get(way, 0.0))
        sideways = {"back": BACK, **SIDE_STEPS}.get(way, "")
        means = sideways if sideways in behaviours else means
    try:
        stage.company.glossary.gaits.available(means, phrase)
    except PiGraphError as error:
        act.notes.append(str(error))
        return []
    return act.beat(means, place, pace=pace_of(act, pace), by=by)


def rise(act: Act) -> Beats:
    """To stand is to get up only for someone who sits, or who may."""
    seat, phrase = act.stage.seats.get(act.actor), act.meaning.phrase
    origin = act.thing(("from", "off", DIRECT), lambda noun: among("seats")(noun) or among("surfaces")(noun))
    if act.parts(DIRECT) or (phrase.endswith((" out", " off")) and not origin):
        return None
    if phrase == "stand" and not origin:
        described = act.rest.parts or any(
            not term.adverb and term.spelling not in ("too", "again") for term in act.rest.loose
        )
        first = (
            act.actor not in act.stage.inside and act.predicate.subjects[0].head.typed.isupper()
            if act.predicate.subjects
            else False
        )
        if (
            seat == ""
            or first
            or (described and not seat)
            or act.parts(*_NEAR, "in")
            or act.predicate.verb.form == "gerund"
        ):
            return None
    if phrase == "rise" and act.parts("to"):
        return None
    act.key(origin)
    return act.beat(script.STAND_UP)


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
    ways = _ways(act)
    return act.beat(
        script.TURN, by=Shift(turn=math.pi / 2 if "left" in ways else -math.pi / 2 if "right" in ways else math.pi)
    )
