"""Reads a screenplay, in Fountain or plain text."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import PiGraphError
from ..io.text import read_bytes, read_text
from ..language.descriptions import Member
from ..language.inflection import BASE, PRESENT
from ..language.signs import Signs
from ..language.terms import Term, Terms
from ..language.vocabulary import Vocabulary, quoted
from .acting import play
from .clues import learn_sexes
from .company import Company
from .elements import ACTION, DIALOGUE, HEADING, SHOT, Element, Line
from .fountain import read_pages
from .glossary import Glossary, glossary_of
from .introductions import company_of
from .markup import lines_of, unmarked
from .predicates import Predicate, predicates_of
from .scenes import scene_of, with_ids
from .script import SAY, Script, ScriptBeat, ScriptScene, Skipped
from .sentences import Sentence, sentences_of
from .speaking import speech_of
from .stage import Stage

MOST_BYTES = 5_000_000  # a feature film takes 200,000
_TOO_LONG = f"The script is longer than the limit of {MOST_BYTES / 1e6:g} MB. Split it."
_OTHER_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "a zipped document", b"{\\rtf": "rich text", b"<?xml": "XML"}
_EVERYONE = ("ALL", "BOTH", "EVERYONE", "TOGETHER")
_BODIES = {"boy": "child", "girl": "child", "old_man": "old", "old_woman": "old"}
_Parsed = list[tuple[Sentence, list[Predicate]]]


def read_script(
    path: Path,
    vocabulary: Vocabulary | None = None,
    signs: Signs | None = None,
    behaviours: Collection[str] | None = None,
) -> Script:
    """As `script_of`. With no title page, the title is the file's name."""
    start = read_bytes(path, 8)
    for mark, kind in _OTHER_FORMATS.items():
        if start.startswith(mark):
            raise PiGraphError(f"{path}: is {kind}. Export the script as Fountain or plain text.")
    if Path(path).stat().st_size > MOST_BYTES:
        raise PiGraphError(f"{path}: {_TOO_LONG}")
    text = read_text(path)
    try:
        found = script_of(text, vocabulary, signs, behaviours)
    except PiGraphError as error:
        raise PiGraphError(f"{path}: {error}") from error
    return replace(found, title=found.title or Path(path).stem)


def script_of(
    text: str,
    vocabulary: Vocabulary | None = None,
    signs: Signs | None = None,
    behaviours: Collection[str] | None = None,
) -> Script:
    """The scenes of a screenplay. `behaviours` are the gaits that can be played, and `signs` the gestures.

    What cannot be read is listed in `skipped`. Only a text in which no one does or says anything is refused.
    """
    if len(text) > MOST_BYTES:
        raise PiGraphError(_TOO_LONG)
    glossary, pages = glossary_of(vocabulary, signs, behaviours), read_pages(text)
    cues = [name for each in pages.elements if each.kind == DIALOGUE for name in _speakers(each.label)]
    prose = [list(sentences_of(each.lines, glossary)) if each.kind in (ACTION, SHOT) else [] for each in pages.elements]
    company = company_of(cues, [sentence for own in prose for sentence in own], glossary)
    parsed = [_parsed(own, company) for own in prose]
    for own in parsed:
        learn_sexes(company, own)
    past, skipped = _is_past([each for own in parsed for each in own]), pages.skipped
    stages = [(Stage(company), "")]
    for element, own in zip(pages.elements, parsed, strict=True):
        if element.kind == HEADING:
            stages.append((Stage(company, element.text), element.label))
        elif element.kind == DIALOGUE:
            _speak(stages[-1][0], element)
        for sentence, predicates in own:
            skipped += play(stages[-1][0], sentence, predicates, past)
    unused = (stage.directed for stage, _ in stages if stage.framing and stage.directed)
    skipped += [Skipped(each.line, each.text, "No beat follows this shot direction.") for each in unused]
    skipped.sort(key=lambda each: each.line)
    if not any(stage.beats for stage, _ in stages):
        why = "".join(f" Line {each.line}, {quoted(each.text)}: {each.reason}" for each in skipped[-1:])
        raise PiGraphError(f"No one does or says anything that can be staged.{why}")
    kept = stages if stages[0][0].beats else stages[1:]
    scenes = tuple(scene_of(stage, number or str(place)) for place, (stage, number) in enumerate(kept, 1))
    return Script(pages.title, scenes, tuple(skipped))


def reread(
    scene: ScriptScene,
    index: int,
    text: str,
    vocabulary: Vocabulary | None = None,
    signs: Signs | None = None,
    behaviours: Collection[str] | None = None,
) -> tuple[ScriptBeat, ...]:
    """The beats that replace the one at `index`, whose words are now `text`. The first keeps its id and its framing.

    The text of a speech is what is said. Action with no subject is the same actor's. It is refused, with the reason,
    if it has no beat or names someone who is not in the scene.
    """
    if not 0 <= index < len(scene.beats):
        raise PiGraphError(f"The scene has no beat {index + 1}; it has {len(scene.beats)}.")
    old, lines = scene.beats[index], [unmarked(line.text) for line in lines_of(text)[0] if line.text.strip()]
    if not lines:
        raise PiGraphError("A beat needs some words.")
    if old.speech:
        speech = replace(speech_of(lines, old.speech.extension), unseen=old.speech.unseen)
        return (replace(old, speech=speech, source=" ".join(lines)),)
    glossary = glossary_of(vocabulary, signs, behaviours)
    sentences = list(sentences_of([Line(old.line, line) for line in lines], glossary))
    stage = _stage_at(scene, index, sentences, glossary)
    parsed = _parsed([_said_of(each, old.actor) for each in sentences], stage.company)
    skipped = [each for sentence, own in parsed for each in play(stage, sentence, own, _is_past(parsed))]
    beats, names = stage.beats[index:], {role.name for role in scene.cast}
    if not beats:
        raise PiGraphError(f"Nothing to stage in {quoted(text)}. {next((each.reason for each in skipped), '')}".strip())
    if strangers := [name for name in stage.cast if name not in names]:
        raise PiGraphError(
            f"{strangers[0]} is not in this scene. It has {', '.join(role.name for role in scene.cast)}."
        )
    first = replace(beats[0], id=old.id, framing=beats[0].framing or old.framing, together=old.together)
    return (first, *with_ids(beats[1:], {beat.id for beat in scene.beats}))


def _said_of(sentence: Sentence, actor: str) -> Sentence:
    """An order is to them: "Sit on the bed"."""
    first, terms = sentence.terms.at(0), Terms(sentence.terms)
    if first.has("staged") and first.form == BASE and not first.has("name", "role"):
        terms[:1] = Term("", 0, 0, "", {"person": actor}), replace(first, tags={**first.tags, "form": PRESENT})
    return replace(sentence, terms=terms, opens=False)


def _stage_at(scene: ScriptScene, index: int, sentences: Sequence[Sentence], glossary: Glossary) -> Stage:
    company = company_of([role.name for role in scene.cast], sentences, glossary)
    stage = Stage(company, scene.heading)
    for key in scene.mentioned:
        stage.things.mention(key)
    for role in scene.cast:
        sex = "female" if role.body in ("woman", "girl", "old_woman") else "male"
        words = company.members[role.name].words if role.name in company.members else set()
        company.members[role.name] = Member(
            role.name, words=words, sex=sex, sex_is_sure=True, age=_BODIES.get(role.body, "adult")
        )
        stage.cast[role.name] = role.present
        stage.inside |= {role.name: True} if role.present else {}
        stage.notice(role.name)
        for key in role.brings:
            stage.bring(role.name, key)
    for beat in scene.beats[:index]:
        stage.record(beat)
    old = scene.beats[index]
    if old.object and old.object not in stage.cast and re.search(r"(?i)\b(it|them)\b", old.source):
        stage.things.mention(old.object)  # a description may have named it, which no beat keeps
    stage.notice(old.actor)
    stage.subjects = [old.actor]
    return stage


def _parsed(sentences: Sequence[Sentence], company: Company) -> _Parsed:
    tagged = [replace(sentence, terms=company.tagged(sentence.terms)) for sentence in sentences]
    return [(sentence, predicates_of(sentence.terms)) for sentence in tagged]


def _is_past(parsed: _Parsed) -> bool:
    """Whether more of what people do is told in the past than in the present."""
    verbs = [each for _, own in parsed for each in own if each.verb and any(noun.is_person for noun in each.subjects)]
    return sum(each.past for each in verbs) > sum(bool(each.verb and each.verb.form == PRESENT) for each in verbs)


def _speakers(cue: str) -> list[str]:
    names = [name.strip() for name in re.split(r" AND |&|/", re.sub(r"['\u2019]S VOICE$", "", cue))]
    return [] if cue.upper() in _EVERYONE else [name for name in names if name] or [cue]


def _speak(stage: Stage, element: Element) -> None:
    speech = speech_of((line.text for line in element.lines), element.extension)
    speech = replace(speech, unseen=speech.unseen or element.label.endswith("VOICE"))
    names = [stage.company.add(name) for name in _speakers(element.label)]
    names = names or [name for name, inside in stage.inside.items() if inside] or [stage.company.add(element.label)]
    dual = element.dual and bool(stage.beats and stage.beats[-1].speech)
    for index, name in enumerate(names):
        stage.record(ScriptBeat("", name, SAY, "", "", element.text, element.line, dual or index > 0, speech=speech))
