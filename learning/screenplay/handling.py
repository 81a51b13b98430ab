"""The beats of the hands: taking, putting, giving, pouring, opening and calling."""

from __future__ import annotations

from dataclasses import replace

from ..language.lexicon import DIRECT
from . import script
from .acts import AT_ONCE, Act, Beats, among, portable
from .nouns import Noun
from .script import noun_of

_DIRECT = (DIRECT,)
_FROM = ("from", "off")
_BODY = ("ear", "lips", "mouth")


def _is_phone(noun: str) -> bool:
    return noun == "phone"


def _is_crockery(noun: str) -> bool:
    return noun in ("cup", "bowl")


def _to_body(act: Act) -> Beats:
    """A phone that goes to the ear, or a cup to the lips."""
    part = next((part for part in act.parts("to", "at", "against") if part.noun.head.spelling in _BODY), None)
    if not part:
        return None
    verb, fits = (script.CALL, _is_phone) if part.noun.head.spelling == "ear" else (script.DRINK, among("vessels"))
    act.used.append(part)
    thing = act.thing(_DIRECT, fits, held=True)
    return thing and act.beat(verb, act.in_hand(act.key(thing, fits, held=True)))


def pick_up(act: Act) -> Beats:
    if beats := _to_body(act):
        return beats
    weak = act.meaning.phrase in ("pull", "fish")
    thing = act.thing(_DIRECT, portable)
    if not thing or (weak and not act.parts(*_FROM)):
        return None
    if act.meaning.phrase in ("take", "get") and (act.people(DIRECT) or act.parts("to")):
        return [*_held(act, act.key(thing, portable, held=True), new=False), *(_carried(act) or [])]
    source = act.target(*_FROM) or act.key(act.thing(("on", "in"), lambda noun: not portable(noun)))
    key = act.key(thing, lambda noun: portable(noun) and noun != noun_of(source))
    holder = act.stage.things.known[key].holder
    if holder == act.actor and act.stage.things.known[key].given:
        return act.beat(script.PICK_UP, key, source)
    if holder == act.actor:
        act.notes.append("It is in their hand already.")
        return []
    return act.beat(script.PICK_UP, key, source or holder)


def _carried(act: Act) -> Beats:
    place = act.target("to") if act.meaning.phrase in ("carry", "bring", "take", "get") else ""
    return act.beat("walk", place) if place else None


def produce(act: Act) -> Beats:
    """From a pocket: they have had it all along."""
    pockets = [part for part in act.parts(*_FROM) if part.noun.head.has("pocket") or part.noun.category == "bag"]
    out = "out" in act.meaning.words or act.meaning.phrase == "produce"
    if not (pockets or (out and not act.parts(*_FROM))) or not (thing := act.thing(_DIRECT, portable)):
        return None
    if thing.noun.is_pronoun and not pockets:
        return None
    act.used += pockets
    last = act.stage.beats[-1].object if act.stage.beats and not pockets and not thing.noun.owner else ""
    source = noun_of(last)  # "opens the fridge and takes out a beer"
    if (among("holding")(source) and not portable(source)) or source == "bookcase":
        return act.beat(script.PICK_UP, act.key(thing, portable), last)
    key = act.key(thing, portable)
    if pockets and not act.stage.things.known[key].used:
        act.stage.bring(act.actor, key)
    return _held(act, key)


def hold(act: Act) -> Beats:
    if beats := _to_body(act):
        return beats
    if not (thing := act.thing(_DIRECT, portable, held=True)):
        return None
    act.used += [part for part in act.parts("in", "with") if part.noun.head.has("part")]
    return [*_held(act, act.key(thing, portable, held=True)), *(_carried(act) or [])]


def _held(act: Act, key: str, new: bool = True) -> list[script.ScriptBeat]:
    """What is `new` to the scene they have had all along; anything else they pick up."""
    thing = act.stage.things.known[key]
    if new and act.is_new(key):
        act.stage.bring(act.actor, key)
    elif thing.holder != act.actor:
        return act.beat(script.PICK_UP, key, thing.holder)
    act.notes += ["They have it in hand; that is no beat."] * (not act.parts("to"))
    return []


def put(act: Act) -> Beats:
    """A verb of the kind `put_on` needs a place."""
    if beats := _to_body(act):
        return beats
    thing = act.thing(_DIRECT, portable, held=True)
    if not thing or any(part.noun.head.has("pocket", "part") for part in act.parts("in", "on")[:1]):
        return None
    places = act.parts("in", "on", "to", "beside", "front", "by", "near", "at", "across", "against")
    if act.meaning.kind == "put_on" and not (places or act.words & {"down", "aside", "back", "away", "in", "inside"}):
        return None
    first, *others = act.keys(thing)
    (beat,) = _put(act, first)
    return [beat, *(replace(beat, object=key) for key in others)]


def _put(act: Act, key: str) -> list[script.ScriptBeat]:
    def holds(noun: str) -> bool:
        return among("holding")(noun) and noun != noun_of(key)

    if into := act.thing(("in", "to"), holds):
        return act.beat(script.PUT_INTO, key, act.key(into, holds))
    if act.words & {"in", "inside"} and (last := next(act.stage.things.recent(holds), "")) and holds(noun_of(last)):
        return act.beat(script.PUT_INTO, key, last)

    def bears(noun: str) -> bool:
        return not portable(noun) or noun == "tray"

    return act.beat(script.PUT_DOWN, key, act.key(act.thing(("on", "to", "in", "across"), bears), bears))


def give(act: Act) -> Beats:
    thing = act.thing(_DIRECT, portable, held=True)
    whom = act.people(DIRECT, "to") if thing else []
    into = [part for part in act.parts("in") if part.noun.head.spelling in ("hand", "hands") and part.noun.owner]
    if thing and into and not whom:
        whom = [act.other()]
        act.used += into
    sure = act.meaning.phrase.startswith(("hand", "give", "pass")) and not act.parts("to")
    whom = whom or [act.other()] * sure
    if not thing or not whom or not whom[0]:
        return None
    if thing.noun.is_pronoun and act.stage.beats and (last := act.stage.beats[-1]).verb == script.POUR:
        return act.beat(script.GIVE, last.object, whom[0])  # the cup, though the bottle is in hand
    return [beat for key in act.keys(thing) for beat in act.beat(script.GIVE, key, whom[0])]


def fill(act: Act) -> Beats:
    things, filled, vessel = act.stage.things, among("filled"), among("vessels")
    if not (into := act.thing(_DIRECT, filled)):
        return None
    act.used += [part for part in act.parts("with") if part.noun.thing]
    source = act.key(act.thing(_FROM, vessel), vessel)
    cups = any(things.recent(_is_crockery))
    return _poured(act, act.key(into, _is_crockery if cups else filled), source)


def pour(act: Act) -> Beats:
    """Its direct object may be the bottle, the drink or the glass."""
    filled, vessel, whom = among("filled"), among("vessels"), act.people(DIRECT, "for")
    into, said = act.thing(("in", "on", "over"), filled), act.parts(DIRECT)
    what = act.thing(_DIRECT, vessel, held=True)
    figure = said and not what and not said[0].noun.is_pronoun
    if not into and (figure or not act.meaning.phrase.startswith("pour")):
        return None
    act.used += said
    named = bool(what and what.noun.head.has("thing", "object"))
    tipped = what if what and named and (into or what.noun.category != "cup") else None
    source = act.key(act.thing(_FROM, vessel), vessel) or act.key(tipped, vessel, held=True)
    key = act.key(into or (what if named and not tipped else None), lambda n: filled(n) and n != noun_of(source))
    return _poured(act, key or act.stage.things.usual("cup", whom[0] if whom else act.actor), source)


def _poured(act: Act, key: str, source: str) -> Beats:
    things = act.stage.things
    bottles = (*things.held(act.actor, lambda noun: noun == "bottle"), *things.of("bottle"))
    return act.beat(script.POUR, key, source or next((other for other in bottles if other != key), ""))


def open_or_close(act: Act) -> Beats:
    fits, verb = among("opening"), act.meaning.kind
    if act.meaning.phrase == "slam" and act.parts("on", "in", "against"):
        return None
    if not (thing := act.thing((DIRECT, "of"), fits)):
        return None
    if verb == script.CLOSE and (thing.noun.is_pronoun or thing.noun.words == {"the", "door"}) and (key := _ajar(act)):
        return act.beat(verb, key)
    if thing.noun.words == {"the", "door"} and _is_cabinet(place := act.stage.places.get(act.actor, "")):
        return act.beat(verb, place)
    act.used += [part for part in act.parts("near") if part.said == "behind"]
    return act.beat(verb, act.key(thing, fits))


def _is_cabinet(key: str) -> bool:
    return among("opening")(noun_of(key)) and among("holding")(noun_of(key))


def _ajar(act: Act) -> str:
    """The microwave, or the like, that they have just opened or filled."""
    for beat in reversed(act.stage.beats[-AT_ONCE:]):
        key = beat.second if beat.verb == script.PUT_INTO else beat.object
        if beat.verb in (script.OPEN, script.CLOSE, script.PUT_INTO, script.ENTER, script.EXIT):
            return key if _is_cabinet(key) and beat.verb != script.CLOSE else ""
    return ""


def switch(act: Act) -> Beats:
    thing = act.thing(_DIRECT, among("switched"))
    return thing and act.beat(script.SWITCH, act.key(thing, among("switched")))


def call(act: Act) -> Beats:
    """With no object, to answer or to pick up is a call only if a phone has just been named."""
    things, phrase = act.stage.things, act.meaning.phrase
    thing = act.thing((DIRECT, "on"), _is_phone) if phrase != "pick up" else None
    ringing = any(key.startswith("phone") for key in list(things.recent())[:2])
    sure = "dial" in phrase or phrase.endswith(("call", "number"))
    if not (thing or sure or (ringing and not act.rest.parts and phrase in ("answer", "pick up"))):
        return None
    return act.beat(script.CALL, act.in_hand(act.key(thing, _is_phone) or things.usual("phone", act.actor)))


def hang_up(act: Act) -> Beats:
    thing = act.thing(_DIRECT, _is_phone)
    if act.parts(DIRECT):
        return None
    return act.beat(script.HANG_UP, act.key(thing, _is_phone) or act.stage.things.usual("phone", act.actor))


def shake_hands(act: Act) -> Beats:
    """Two who shake hands are one beat."""
    stage = act.stage
    if act.meaning.phrase == "shake":
        offered = [part for part in act.parts(DIRECT) if part.noun.head.spelling == "it" and stage.offered]
        if not offered and (len(act.fellows) != 2 or act.rest.parts or act.rest.loose):
            return None
        act.used += offered
    owner = next((term for term in act.between if term.has("person", "possessive")), None)
    whose = stage.people(Noun((owner,)), [act.actor]) if owner else []
    whom = act.people("with") or whose[:1]
    pair = act.fellows if whom or len(act.fellows) < 3 else stage.pair(act.fellows)
    fellows = [name for name in pair if name != act.actor]
    if not whom and fellows and act.actor != pair[0]:
        return []
    other = next(iter(whom + fellows), "") or act.other()
    return act.beat(script.SHAKE_HANDS, other) if other else None
