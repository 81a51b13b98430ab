"""The beats of the hands: taking, putting, giving, pouring, opening and calling."""

from __future__ import annotations

from ..language.lexicon import DIRECT
from . import script
from .acts import Act, Beats, among, portable
from .glossary import listed
from .nouns import Noun
from .script import noun_of

_DIRECT = (DIRECT,)
_FROM = ("from", "off")
_BODY = ("ear", "lips", "mouth")


def _is_phone(noun: str) -> bool:
    return noun == "phone"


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
    weak = act.meaning.phrase in ("pull", "fish", "remove")
    thing = act.thing(_DIRECT, portable)
    if not thing or (weak and not act.parts(*_FROM)):
        return None
    if act.meaning.phrase in ("take", "get") and (act.people(DIRECT) or act.parts("to")):
        return [*act.beat(script.PICK_UP, act.key(thing, portable)), *(_carried(act) or [])]
    source = act.target(*_FROM) or act.key(act.thing(("on", "in"), lambda noun: not portable(noun)))
    key = act.key(thing, lambda noun: portable(noun) and not (noun == noun_of(source)))
    holder = act.stage.things.known[key].holder
    if holder == act.actor and act.stage.things.known[key].given:
        return act.beat(script.PICK_UP, key, source)
    if holder == act.actor:
        act.notes.append("It is in their hand already.")
        return []
    return act.beat(script.PICK_UP, key, source or holder)


def _carried(act: Act) -> Beats:
    place = act.target("to")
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
    opened = act.stage.beats[-1:] if not pockets and not thing.noun.owner else []
    if opened and opened[0].verb == script.OPEN and among("holding")(noun_of(opened[0].object)):
        return act.beat(script.PICK_UP, act.key(thing, portable), opened[0].object)
    return _held(act, act.key(thing, portable))


def hold(act: Act) -> Beats:
    if beats := _to_body(act):
        return beats
    if not (thing := act.thing(_DIRECT, portable, held=True)):
        return None
    act.used += [part for part in act.parts("in", "with") if part.noun.head.has("part")]
    return [*_held(act, act.key(thing, portable, held=True)), *(_carried(act) or [])]


def _held(act: Act, key: str) -> list[script.ScriptBeat]:
    thing = act.stage.things.known[key]
    if key not in act.known:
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
    key = act.in_hand(act.key(thing, portable, held=True))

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
    return act.beat(script.GIVE, act.in_hand(act.key(thing, portable, held=True)), whom[0])


def pour(act: Act) -> Beats:
    things, filled, vessel = act.stage.things, among("filled"), among("vessels")
    whom = act.people(DIRECT, "for")
    if act.meaning.kind == "fill":
        if not (into := act.thing(_DIRECT, filled)):
            return None
        act.used += [part for part in act.parts("with") if part.noun.thing]
        source = act.key(act.thing(_FROM, vessel), vessel)
        key = act.key(into, lambda noun: noun in ("cup", "bowl"))  if into.noun.is_pronoun and any(things.recent(lambda noun: noun in ("cup", "bowl"))) else act.key(into, filled)
    else:
        into, said = act.thing(("in", "on", "over"), filled), act.parts(DIRECT)
        what = act.thing(_DIRECT, vessel, held=True)
        if not into and (act.meaning.phrase not in ("pour", "pour out") or (said and not what and not said[0].noun.is_pronoun)):
            return None
        act.used += said
        poured = what and (what.noun.head.has("object") or (what.noun.head.has("thing") and (into or what.noun.category == "bottle")))
        source = act.key(act.thing(_FROM, vessel), vessel) or (act.key(what, vessel, held=True) if poured else "")
        if into:
            key = act.key(into, lambda noun: filled(noun) and noun != noun_of(source))
        elif what and not poured and what.noun.category == "cup" and what.noun.head.has("thing"):
            key = act.key(what)
        else:
            key = things.usual("cup", whom[0] if whom else act.actor)
    held = [other for other in things.held(act.actor, vessel) if other != key and noun_of(other) == "bottle"]
    return act.beat(script.POUR, key, source or next(iter(held + things.of("bottle")), "")) if key else None


def open_or_close(act: Act) -> Beats:
    fits, verb = among("opening"), act.meaning.kind
    if act.meaning.phrase == "slam" and act.parts("on", "in", "against"):
        return None
    if not (thing := act.thing((DIRECT, "of"), fits)):
        return None
    last = next((beat for beat in reversed(act.stage.beats[-8:]) if beat.verb in (script.OPEN, script.CLOSE)), None)
    if last and last.verb == script.OPEN and verb == script.CLOSE and not portable(noun_of(last.object)):
        door = thing.noun.words == {"the", "door"} and noun_of(last.object) in listed("classes", "holding")
        if door or (thing.noun.is_pronoun and noun_of(act.key(thing, fits)) == "bottle"):
            return act.beat(verb, last.object)
    act.used += [part for part in act.parts("near") if part.said == "behind"]
    return act.beat(verb, act.key(thing, fits))


def switch(act: Act) -> Beats:
    thing = act.thing(_DIRECT, among("switched"))
    return thing and act.beat(script.SWITCH, act.key(thing, among("switched")))


def call(act: Act) -> Beats:
    """With no object, to answer or to pick up is a call only if a phone has just been named."""
    things, phrase = act.stage.things, act.meaning.phrase
    thing = act.thing((DIRECT, "on"), _is_phone) if phrase != "pick up" else None
    ringing = any(key.startswith("phone") for key in list(things.recent())[:2])
    if not thing and "dial" not in phrase and not phrase.endswith(("call", "number")) and (act.rest.parts or not ringing):
        return None
    if not thing and phrase in ("be on", "get on"):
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
    fellows = [name for name in act.fellows if name != act.actor]
    whom = act.people("with") or whose[:1]
    if not whom and fellows and act.actor != act.fellows[0]:
        return []
    other = next(iter(whom + fellows), "") or act.other()
    return act.beat(script.SHAKE_HANDS, other) if other else None
