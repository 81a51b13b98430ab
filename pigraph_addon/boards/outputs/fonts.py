"""The fonts that Blender ships, cut down to the letters of one document."""

from __future__ import annotations

import io
import itertools
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import bpy
import uharfbuzz as hb
from fontTools.ttLib import TTFont, TTLibError
from fontTools.ttLib.sfnt import SFNTWriter

from ....learning.errors import PiGraphError

FIRST = "inter"  # Latin, Cyrillic and Greek
LAST = ("cjk", "symbols", "math", "emoji", "mono")  # asked in this order, after those of one script
UNUSED = "lastresort"  # it has a sign for every letter, and cannot be embedded
MISSING = "\u25a1"  # stands for a letter that no font has
WEIGHTS = {False: 400, True: 650}  # by whether it is bold


@dataclass(frozen=True, eq=False)
class Face:
    name: str
    data: bytes  # an OpenType file

    @cached_property
    def font(self) -> Any:  # noqa: ANN401 (HarfBuzz's)
        return hb.Font(hb.Face(self.data))

    def shaped(self, text: str, backwards: bool) -> Any:  # noqa: ANN401 (HarfBuzz's buffer)
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(letter) for letter in text])
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if backwards else "ltr"
        hb.shape(self.font, buffer)
        return buffer


class Fonts:
    def __init__(self, text: str) -> None:
        """`text` has every letter that will be set."""
        self._letters = {ord(letter) for letter in f"{text} {MISSING}"}
        self._files: list[Path] = []
        self._faces: dict[tuple[Path, bool], Face] = {}
        lacking = {code for code in self._letters if not _is_unseen(chr(code))}
        for file in _font_files():
            if lacking and not lacking.isdisjoint(_letters_of(file)):
                self._files.append(file)
                lacking -= _letters_of(file)
        if not self._files:
            raise PiGraphError("Blender's own fonts were not found in its datafiles folder, so no text can be set.")
        self._lacking = dict.fromkeys(lacking, MISSING)

    def settable(self, text: str) -> str:
        return text.translate(self._lacking)

    def faces(self, text: str, bold: bool) -> list[Face]:
        """For each letter. Marks and joiners stay with the letter before, and so does a space after a word."""
        files: list[Path] = []
        for before, letter in itertools.pairwise(f" {text}"):
            attached = unicodedata.category(letter)[0] == "M" or (letter == " " and before.isalpha())
            clings = bool(files) and attached and ord(letter) in _letters_of(files[-1])
            if clings or (files and _is_unseen(letter)):
                files.append(files[-1])
            else:
                files.append(next((file for file in self._files if ord(letter) in _letters_of(file)), self._files[0]))
        return [self._face(file, bold) for file in files]

    def _face(self, file: Path, bold: bool) -> Face:
        if (file, bold) not in self._faces:
            whole, wanted = hb.Face(_unpacked(file)), hb.SubsetInput()
            wanted.unicode_set.update(self._letters & _letters_of(file))
            wanted.flags |= hb.SubsetFlags.NOTDEF_OUTLINE
            if file == self._files[0] and FIRST in file.name.lower():  # or `->` and `3x4` are redrawn as signs
                wanted.layout_feature_tag_set.discard(int.from_bytes(b"calt", "big"))
            if whole.has_var_data:
                wanted.pin_all_axes_to_default(whole)
                wanted.pin_axis_location(whole, "wght", WEIGHTS[bold])
            try:
                self._faces[file, bold] = Face(f"face{len(self._faces)}x", hb.subset(whole, wanted).blob.data)
            except RuntimeError as error:
                raise PiGraphError(f"{file}: the font cannot be embedded: {error}.") from error
        return self._faces[file, bold]


def _is_unseen(letter: str) -> bool:
    return unicodedata.category(letter) in ("Cf", "Cc") or "\ufe00" <= letter <= "\ufe0f"


def _font_files() -> list[Path]:
    folders = [bpy.utils.system_resource("DATAFILES", path="fonts")]  # type: ignore[attr-defined]
    folders += [
        str(Path(root, "datafiles", "fonts")) for root in map(bpy.utils.resource_path, ("LOCAL", "SYSTEM")) if root
    ]
    files = {file.name: file for folder in reversed(folders) if folder for file in Path(folder).glob("*.*[fF2]")}

    def rank(file: Path) -> tuple[int, str]:
        name = file.name.lower()
        return -1 if FIRST in name else next((n for n, word in enumerate(LAST, 1) if word in name), 0), name

    return sorted((file for name, file in files.items() if UNUSED not in name.lower()), key=rank)


@cache
def _letters_of(file: Path) -> frozenset[int]:
    try:
        with TTFont(file, lazy=True) as font:
            return frozenset(hb.Face(_packed(font, ["cmap", "maxp"])).unicodes)
    except (OSError, TTLibError):  # a distribution's link to a font that is not installed
        return frozenset()


@cache
def _unpacked(file: Path) -> bytes:
    with TTFont(file, lazy=True) as font:
        return _packed(font, list(font.reader.keys()))


def _packed(font: TTFont, tables: list[str]) -> bytes:
    """The tables, copied unread into a plain file. Having fontTools save a Japanese font takes a minute."""
    plain = io.BytesIO()
    writer = SFNTWriter(plain, len(tables), font.sfntVersion)
    for tag in tables:
        writer[tag] = font.reader[tag]
    writer.close()
    return plain.getvalue()
