"""The beats that a model or a library of gestures knows: poses, and gestures."""

from __future__ import annotations

from dataclasses import replace

from ..language.itinerary import DIRECTIONS, MOST_TIMES, Gesture
from ..language.lexicon import DIRECT, Verb
from . import script
from .acts import Act, Beats, Fits, among, portable
from .moving import pace_of
from .script import noun_of

_ONLY = {
    "sit": ("seats", "surfaces"),
    "lie": ("seats", "surfaces"),
    "drink": ("vessels",),
    "switch": ("switched",),
}


def pose(act: Act) -> Beats:
    sense, stage = act.meaning.sense, act.stage
    verb, frame = sense.means, stage.company.glossary.vocabulary.lexicon.verbs[sense.means]
    vias = (*(sense.via or frame.via), *("of",) * bool(act.meaning.words))
    vias = tuple(part.via for part in act.rest.parts) if frame.taught else vias
    if verb == script.LOOK:
        vias += ("from",) * any(part.said.startswith("out") for part in act.rest.parts) + (DIRECT,) * bool(
            act.meaning.words
        )
        if whom := ([] if sense.only else act.people(*vias)) or _each_other(act):
            return act.beat(verb, whom[0])
    if act.meaning.phrase == "go to bed" and any(term.has("determiner", "possessive") for term in act.between):
        return None  # to go to the bed is only a walk
    fits = _fitting(act, frame)
    held = verb in (script.DRINK, script.CALL, "read")
    where = [via for via in vias if via in frame.where]
    if verb in ("write", "type") and (part := act.thing(where or ("on",), fits)):
        act.used += act.parts(DIRECT)
    else:
        part = act.thing([via for via in vias if via not in where], fits, held) or act.thing(where, fits, held)
    if not part and (sense.only or sense.needs or verb == "touch" or _is_figure(act, vias, frame)):
        return None
    if part and part.noun.is_pronoun and sense.only and not sense.fits(noun_of(next(stage.things.recent()))):
        return None  # "writes on it" is no typing just because a keyboard was named earlier
    loose = (sense.vague and verb == "sit") or act.meaning.phrase == "settle"  # "slumps" may be only a mood
    if loose and not part and (stage.seats.get(act.actor) or not ("down" in act.words or act.parts("at", "beside"))):
        return None
    key = act.key(part, fits, held) or _unsaid(act, frame)
    if not key:
        return None
    second = ""
    if verb in ("sit", "lie"):
        key = stage.seat(key, act.actor)
        if stage.seats.get(act.actor) == key and stage.postures.get(act.actor) == verb and not sense.manner:
            act.notes.append("They are there already.")
            return []
        second = act.key(act.thing(("at", "near", "front"), among("surfaces"))) if verb == "sit" else ""
    manners = [sense.manner, *(term.get("manner") or "" for term in act.rest.loose)]
    manners += [frame.manners.get(part.noun.head.spelling, "")] if part else []
    beats = act.beat(
        verb, act.in_hand(key) if held else key, second, manner=tuple(dict.fromkeys(filter(None, manners)))
    )
    if frame.pastime and not stage.seats.get(act.actor) and (seat := act.thing(("on", "in"), among("seats"))):
        posture = "lie" if seat.noun.category == "bed" and seat.via == "in" else "sit"
        return [*act.beat(posture, stage.seat(act.key(seat), act.actor)), *(_with(beat) for beat in beats)]
    return beats


def _with(beat: script.ScriptBeat) -> script.ScriptBeat:
    return replace(beat, together=True)


def _each_other(act: Act) -> list[str]:
    mutual = act.meaning.sense.via == ("with",)  # "exchange a look"
    return [name for name in act.fellows if name != act.actor and mutual]


def _fitting(act: Act, frame: Verb) -> Fits:
    sense = act.meaning.sense
    if sense.only:
        return sense.fits
    if kinds := _ONLY.get(sense.means):
        return lambda noun: noun in frame.usual or any(among(kind)(noun) for kind in kinds)
    if sense.means == "read":
        return lambda noun: noun in (*frame.usual, "card")
    if sense.means in ("type", "write", "call"):
        return lambda noun: noun in (*frame.usual, *("wall", "card") * (sense.means == "write"))
    return (lambda noun: not portable(noun)) if sense.means in ("lean", "restfeet") else bool


def _is_figure(act: Act, vias: tuple[str, ...], frame: Verb) -> bool:
    """With no object that fits: "sits on the secret", "reads his face", "swallows", "calls his name"."""
    verb, phrase = act.meaning.sense.means, act.meaning.phrase
    said = [
        part for part in act.parts(*vias, DIRECT) if part.via == DIRECT or not part.noun.head.has("setting", "room")
    ]
    if verb == script.CALL:
        whom = [part for part in said if part.via == DIRECT]
        near = any(act.stage.inside.get(part.noun.head.get("person") or "") for part in whom)
        near = near and not act.stage.things.held(act.actor, lambda noun: noun == "phone")
        phones = phrase != "call" and phrase != "ring"
        someone = (
            whom
            and not near
            and (whom[0].noun.is_person or whom[0].noun.words & {"police", "ambulance", "taxi", "number"})
        )
        act.used += whom if someone else []
        return not (someone or (phones and not whom)) or bool(act.words & {"over", "in", "out"})
    if phrase in ("text", "message"):
        act.used += act.parts(DIRECT)
        return False
    if verb in ("type", "write") and phrase in ("type", "write", "scribble", "jot", "scrawl", "doodle", "sketch"):
        act.used += act.parts(DIRECT)
        return False
    if verb in ("type", "write", script.DRINK) and phrase in (
        "note",
        "mark",
        "draw",
        "pen",
        "swallow",
        "gulp",
        "down",
        "drain",
    ):
        return True
    if verb == "lie" and phrase in ("lie", "lay") and not act.rest.parts and not act.rest.loose:
        return True
    return verb == script.SWITCH or bool(said and not frame.taught)


def _unsaid(act: Act, frame: Verb) -> str:
    """What they hold, are at, or have just been told of; else the verb's usual object."""
    stage, sense, things = act.stage, act.meaning.sense, act.stage.things
    usual = (sense.usual,) if sense.usual and not frame.posture else frame.usual
    place = stage.places.get(act.actor, "")
    if sense.means == script.LOOK:
        return next(things.recent(among("holding")), "") if "inside" in act.words else ""
    if sense.vague and sense.means == "lie" and act.parts("at", "over"):  # "asleep at the table"
        return ""
    if frame.posture:
        if "where" in act.predicate.link and noun_of(latest := next(things.recent(), "")) in usual:
            return latest
        beside = [stage.seats.get(name, "") for name in act.people("beside", "by", "with")]
        shared = [seat for seat in beside if noun_of(seat) in ("couch", "bed", "floor")]
        at_table = any(among("surfaces")(part.noun.category) for part in act.parts("at"))
        if own := [
            key
            for key in (*shared, place)
            if noun_of(key) in usual and not (at_table and key == place and not among("single")(noun_of(key)))
        ]:
            return own[0]
        return things.usual(usual[0], act.actor)
    if own := things.held(act.actor, usual.__contains__) + [place] * (noun_of(place) in usual):
        if sense.means == script.DRINK and stage.beats and stage.beats[-1].verb == script.POUR:
            return stage.beats[-1].object
        return own[0]
    if sense.means == "lean":
        return ""
    named = [noun_of(key) for key in things.recent(usual.__contains__) if noun_of(key) in usual[:2] or frame.needs]
    if not usual or (frame.needs and not named and not sense.usual):
        return ""
    noun = (
        named[0] if named and sense.means != script.DRINK else usual[0] if usual[0] in named or not named else named[0]
    )
    return things.usual(noun, act.actor)


def gesture(act: Act) -> Beats:
    name = act.meaning.sense.means
    aims = act.stage.company.glossary.gaits.signs[name].aims
    whom = act.people("at", "to", DIRECT, "with", "for")
    act.used += [
        part
        for part in act.parts(DIRECT, "with")
        if part.noun.head.has("part")
        or part.noun.words & {"goodbye", "hello", "yes", "no", "agreement", "thanks", "approval"}
    ]
    counts = [
        part for part in act.parts(DIRECT) if part.noun.head.spelling == "times" and part.noun.terms[0].has("number")
    ]
    act.used += counts
    said = bool(act.parts("at", "to"))
    on = [part.noun for part in act.parts("on", "off") if not among("seats")(part.noun.category)]
    if any(noun.head.has("part") or noun.is_pronoun or noun.thing for noun in on):
        return None  # "claps her on the back", "draws a circle on it"
    if (
        not whom
        and act.parts(DIRECT)
        and not (aims and (said or act.meaning.words or act.meaning.phrase == "indicate"))
    ):
        return None
    if act.meaning.phrase in ("stop", "mark", "marks", "size", "circle", "proportion", "chin") and not whom:
        return None
    whom = [] if aims and said else whom  # "points him to the stool"
    targets = whom[:1] or [key for key in [act.target("at", "to", *[DIRECT] * (aims and not said))] if key]
    ways = [word for word in DIRECTIONS if word in act.words and aims and not targets]
    times = next((int(term.tags["times"]) for term in act.rest.loose if term.has("times")), None)
    times = next((min(int(part.noun.terms[0].tags["number"]), MOST_TIMES) for part in counts), times) or None
    made = Gesture(name, (*targets, *ways), times, act.hand, act.seconds, pace_of(act))
    return act.beat(name, next(iter(targets), ""), gesture=made)
