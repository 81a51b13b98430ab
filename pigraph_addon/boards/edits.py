"""Correcting a storyboard beat by beat. The scene is played again, and the other beats keep their seeds and shots."""

from __future__ import annotations

from dataclasses import replace
from numbers import Real

from ...learning.boarding.merging import PART
from ...learning.errors import PiGraphError, unknown
from ...learning.progress import Steps, finish
from ...learning.screenplay.reading import reread
from ...learning.screenplay.script import SIZES, Framing, ScriptBeat
from ..results import Boarded
from ..scene import scene
from ..whole_numbers import check_whole, is_whole
from .arguments import as_now, readers_of
from .records import SavedScene, home_scene, read_scene, save_scene
from .scenes import inside
from .storyboards import staging
from .views import boarded

LONGEST = 600.0  # s of a beat
HANDS = ("left", "right")


def revise_beat(
    number: int,
    text: str | None = None,
    seconds: float | None = None,
    position: int | None = None,
    take: int | None = None,
    shot: str | None = None,
    hand: str | None = None,
    remove: bool = False,
) -> Boarded:
    """Change one beat of the open scene's storyboard, counted from 1, and stage the scene again.

    `text` is its new words, and `position` its new number. `seconds` is how long it lasts at least, or a speech
    exactly; 0 is as long as it takes. `take` is from 0, `shot` a size, and `hand` the one that is used.
    """
    return finish(restaging(revised(read_scene(), number, text, seconds, position, take, shot, hand, remove)))


def revised(
    saved: SavedScene,
    number: int,
    text: str | None = None,
    seconds: float | None = None,
    position: int | None = None,
    take: int | None = None,
    shot: str | None = None,
    hand: str | None = None,
    remove: bool = False,
) -> SavedScene:
    """With that change to its beats, which is not staged yet."""
    beats, old = list(saved.edited.beats), _beat(saved, number)
    if old.locked:
        raise PiGraphError(f"Beat {number} is locked. Unlock it first.")
    if remove and len(beats) == 1:
        raise PiGraphError("That is the scene's only beat.")
    new = [] if remove else [old]
    if text is not None and new:
        if not isinstance(text, str):
            raise PiGraphError(f"The text {text!r} is not a string.")
        first, *more = reread(saved.edited, number - 1, text, *readers_of(saved.options, saved.options.words))
        names = (f"{old.id}{PART}{n}" for n in range(len(beats) + len(more)))
        free = (name for name in names if all(name != beat.id for beat in beats))
        new = [first, *(replace(each, id=name) for each, name in zip(more, free, strict=False))]
    new[:1] = [_changed(each, seconds, take, shot, hand) for each in new[:1]]
    place = number if position is None else beats.index(_beat(saved, position)) + 1
    del beats[number - 1]
    beats[place - 1 : place - 1] = [replace(each, together=each.together and place == number) for each in new]
    return replace(saved, edited=replace(saved.edited, beats=tuple(beats)))


def restaging(saved: SavedScene) -> Steps[Boarded]:
    """The open scene, in its set as that now is."""
    first = home_scene()
    with inside(first):
        now = as_now(read_scene().options)
    options = now if first == scene() else replace(saved.options, rigs=now.rigs)
    frame, name = scene().frame_current, scene().name
    notes = yield from staging([(name, replace(saved, options=options))], first.name)
    if scene().name == name:
        scene().frame_set(min(frame, scene().frame_end))
    return boarded(notes)


def lock_beat(number: int, locked: bool = True) -> None:
    """A locked beat keeps its words, its take, its place and its camera, whatever becomes of the script."""
    saved = read_scene()
    chosen = _beat(saved, number)
    beats = tuple(replace(beat, locked=bool(locked)) if beat is chosen else beat for beat in saved.edited.beats)
    save_scene(scene(), replace(saved, edited=replace(saved.edited, beats=beats)))


def lock_shot(label: str | int, locked: bool = True) -> None:
    """A locked shot keeps its camera. So does one whose camera you have moved."""
    saved = read_scene()
    labels = [shot.label for shot in saved.shots if shot.camera]
    if (wanted := str(label).upper()) not in labels:
        raise unknown("shot", wanted, labels)
    shots = tuple(replace(shot, locked=bool(locked)) if shot.label == wanted else shot for shot in saved.shots)
    save_scene(scene(), replace(saved, shots=shots))


def _beat(saved: SavedScene, number: int) -> ScriptBeat:
    if not (is_whole(number) and 1 <= number <= len(saved.edited.beats)):
        raise PiGraphError(f"There is no beat {number!r}: the scene has 1 to {len(saved.edited.beats)}.")
    return saved.edited.beats[number - 1]


def _changed(
    beat: ScriptBeat, seconds: float | None, take: int | None, shot: str | None, hand: str | None
) -> ScriptBeat:
    if seconds is not None:
        if not isinstance(seconds, Real) or not 0 <= seconds <= LONGEST:
            raise PiGraphError(f"The seconds {seconds!r} are not a number from 0 to {LONGEST:g}.")
        beat = replace(beat, seconds=float(seconds) or None)
    if take is not None:
        check_whole("take", take)
        beat = replace(beat, take=int(take))
    if shot is not None:
        if shot and shot not in SIZES:
            raise unknown("shot size", str(shot), SIZES)
        beat = replace(beat, framing=Framing(shot) if shot else None)
    if hand is not None:
        if hand and hand not in HANDS:
            raise unknown("hand", str(hand), HANDS)
        beat = replace(beat, hand=hand, gesture=beat.gesture and replace(beat.gesture, hand=hand))
    return beat
