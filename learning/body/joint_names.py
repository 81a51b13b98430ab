"""Which bone of a rig, or point of a track, is which standard joint."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from . import joints
from .bone_words import Word, read_name

Found = dict[str, int | None]


def standard_bones(
    names: Sequence[str], parents: Sequence[int], given: Mapping[str, int | None] | None = None
) -> tuple[int | None, ...]:
    """For each standard joint, the index of the rig's bone, or None. A root's parent is -1; any order will do.

    The joints in `given` are taken as they are, and lead to the trunk between them. No bone is two joints.
    """
    given = given or {}
    found, taken = landmarks(names, parents, given), set(given.values())
    bones = []
    for name in joints.NAMES:
        bones.append(given[name] if name in given else _other(found.get(name), *taken))
        taken.add(bones[-1])
    return tuple(bones)


def landmarks(
    names: Sequence[str], parents: Sequence[int] | None = None, given: Mapping[str, int | None] | None = None
) -> dict[str, int]:
    """Indices by standard joint, and by `crown`, `nose`, `eye_l`, `ear_l`, `heel_l`, `handtip_l` and `index_04_l`.

    Without parents the names are those of tracked points.
    """
    bones = _Bones(tuple(names), tuple(parents) if parents is not None else (-1,) * len(names))
    found: Found = {}
    for side in joints.SIDES:
        limbs = _arm(bones, side) | _leg(bones, side)
        limbs |= _fingers(bones, side) | {kind: bones.first(side, kind) for kind in ("eye", "ear", "heel")}
        found |= {f"{name}_{side}": bone for name, bone in limbs.items()}
    found |= given or {}
    found |= _linked_trunk(bones, found) or _named_trunk(bones)
    found["nose"] = bones.first("", "nose")
    found["crown"] = _either(bones.first("", "crown"), bones.only_child(found["head"]))
    return {name: bone for name, bone in found.items() if bone is not None}


@dataclass(frozen=True)
class _Bones:
    names: tuple[str, ...]
    parents: tuple[int, ...]

    @cached_property
    def words(self) -> list[Word | None]:
        return [read_name(name) for name in self.names]

    def line(self, bone: int | None) -> list[int]:
        """A bone's ancestors from the root down, and itself."""
        line: list[int] = []
        while bone is not None and bone >= 0 and len(line) < len(self.names):
            line.append(bone)
            bone = self.parents[bone]
        return line[::-1]

    def all(self, side: str, *kinds: str) -> list[int]:
        """The bones of some kinds, from the root outwards. Of Rigify's copies of a bone, the deforming one counts."""
        numbers = {
            bone: int(word.number or 0)
            for bone, word in enumerate(self.words)
            if word and word.side == side and word.kind in kinds
        }
        deforming = [bone for bone in numbers if self.names[bone].startswith("DEF-")]
        return sorted(deforming or numbers, key=lambda bone: (len(self.line(bone)), numbers[bone]))

    def first(self, side: str, *kinds: str) -> int | None:
        """The first bone of the first of these kinds that there is."""
        return next((bone for kind in kinds for bone in self.all(side, kind)), None)

    def fork(self, *bones: int | None) -> int | None:
        """The last bone that carries all of these."""
        lines = [self.line(bone) for bone in bones]
        return next((level[0] for level in reversed(list(zip(*lines, strict=False))) if len(set(level)) == 1), None)

    def only_child(self, bone: int | None) -> int | None:
        children = [child for child, parent in enumerate(self.parents) if parent == bone]
        return children[0] if len(children) == 1 else None

    def unnamed_parent(self, bone: int | None) -> int | None:
        """The bone above, if it has an unknown name and carries nothing else."""
        parent = -1 if bone is None else self.parents[bone]
        return parent if parent >= 0 and not self.words[parent] and self.only_child(parent) == bone else None


def _either(*bones: int | None) -> int | None:
    return next((bone for bone in bones if bone is not None), None)


def _other(bone: int | None, *taken: int | None) -> int | None:
    return None if bone in taken else bone


def _arm(bones: _Bones, side: str) -> Found:
    lower = bones.first(side, "lowerarm")
    if lower is None and bones.all(side, "upperarm"):
        lower = bones.first(side, "arm")
    # In CMU's own skeleton the bone called wrist starts half-way down the radius.
    anatomical = lower is not None and "radius" in bones.names[lower].lower()
    hand = bones.first(side, "hand", "wrist") if anatomical else bones.first(side, "wrist", "hand")
    lower = _either(lower, bones.unnamed_parent(hand))
    upper = _either(
        bones.first(side, "upperarm", "arm"), *bones.all(side, "shoulder")[-1:], bones.unnamed_parent(lower)
    )
    clavicle = _other(bones.first(side, "clavicle", "shoulder"), upper)
    tip = _either(bones.first(side, "handtip"), _other(bones.first(side, "hand"), hand))
    return {"clavicle": clavicle, "upperarm": upper, "lowerarm": lower, "hand": hand, "handtip": tip}


def _leg(bones: _Bones, side: str) -> Found:
    foot = bones.first(side, "ankle", "foot")
    calf = _either(bones.first(side, "calf"), *bones.all(side, "leg")[-1:], bones.unnamed_parent(foot))
    named = (bones.first(side, "thigh"), _other(bones.first(side, "leg"), calf), bones.first(side, "hip"))
    # Of toes that lie side by side, the one nearest the middle shows where the foot points.
    toes = bones.all(side, "ball")
    toes = [toe for toe in toes if bones.parents[toe] == bones.parents[toes[0]] >= 0] or toes[:1]
    ball = _either(*toes[(len(toes) - 1) // 2 :], _other(bones.first(side, "foot"), foot))
    return {"thigh": _either(*named, bones.unnamed_parent(calf)), "calf": calf, "foot": foot, "ball": ball}


def _fingers(bones: _Bones, side: str) -> Found:
    numbers = {bone: word.number for bone, word in enumerate(bones.words) if word}
    counted = bones.all(side, "finger")
    from_zero = any(numbers[bone] == "0" for bone in counted)  # 3ds Max's thumb is Finger0, MakeHuman's finger1
    found: Found = {}
    if len(counted) == 1 and bones.all(side, "thumb") and not bones.all(side, *joints.FINGERS[1:]):
        found["middle_01"], counted = counted[0], []  # a mitten
    for count, finger in enumerate(joints.FINGERS, 0 if from_zero else 1):
        chain = bones.all(side, finger) or [bone for bone in counted if numbers[bone].startswith(str(count))]
        if len(chain) > 3 and finger != "thumb" and numbers[chain[0]] in ("0", "00"):
            chain = chain[1:]  # a bone of the palm
        found |= {f"{finger}_0{number}": bone for number, bone in enumerate(chain[:4], 1)}
    return found


def _named_trunk(bones: _Bones) -> Found:
    spine = bones.all("", "spine") + bones.all("", "chest")
    ends = {"pelvis": bones.first("", "pelvis"), "neck_01": bones.first("", "neck"), "head": bones.first("", "head")}
    return ends | _three_of(spine)


def _linked_trunk(bones: _Bones, limbs: Found) -> Found | None:
    """The trunk as what joins the limbs, whatever it is called. None if the hierarchy does not join them."""
    chest = bones.fork(limbs["upperarm_l"], limbs["upperarm_r"])
    if chest in bones.all("", "neck"):  # 3ds Max hangs the clavicles on the neck
        chest = bones.parents[chest]
    hips = bones.fork(limbs["thigh_l"], limbs["thigh_r"], chest)
    pelvis = _either(limbs.get("pelvis"), hips, bones.first("", "pelvis"))
    if chest is None or pelvis is None or pelvis not in bones.line(chest)[:-1]:
        return None
    above = [bone for bone in bones.all("", "spine", "neck") if chest in bones.line(bone)[:-1]]
    # Rigify's head is the last bone of its spine.
    head = _either(limbs.get("head"), bones.first("", "head"), *above[-1:])
    to_chest, to_head = bones.line(chest), bones.line(head)
    necks = [bone for bone in bones.all("", "neck") if bone in to_head[:-1]]
    neck = _either(*necks, *(bone for bone in to_head[:-1] if bone not in to_chest))
    return {"pelvis": pelvis, "neck_01": neck, "head": head} | _three_of(to_chest[to_chest.index(pelvis) + 1 :])


def _three_of(spine: list[int]) -> Found:
    """The last bone of a spine carries the arms, so it is the one that is always there."""
    return {
        "spine_01": spine[0] if len(spine) > 1 else None,
        "spine_02": spine[len(spine) // 2] if len(spine) > 2 else None,
        "spine_03": spine[-1] if spine else None,
    }
