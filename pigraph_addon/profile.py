"""What the panel keeps from one .blend to the next. A script gets these files only by asking for them."""

from __future__ import annotations

from pathlib import Path

import bpy

from ..learning.errors import PiGraphError
from ..learning.io.drafts import write_text
from ..learning.language.word_files import read_words, write_words
from .outputs import MODEL_SUFFIX

_PACKAGE = __name__.partition(".pigraph_addon.")[0]


def words_file() -> Path | None:
    """The words that were added in the panel, for the `words` of a script. None until there are any."""
    return _words_path() if _words_path().is_file() else None


def taught_file() -> Path:
    """Where the panel's taught actions go when no model is chosen. Removing the add-on does not take it along."""
    return data_folder() / f"My actions{MODEL_SUFFIX}"


def grasps_file() -> Path:
    """Where the panel's saved grasps go."""
    return _words_path().with_name("grasps.json")


def video_environment() -> Path | None:
    """The folder of the Python that watches video, if one was chosen. It is a program, so no .blend may name it."""
    try:
        chosen = _environment_path().read_text("utf-8").strip("\r\n")
    except (OSError, UnicodeError):
        return None
    return Path(chosen) if chosen else None


def save_video_environment(folder: Path | None) -> None:
    write_text(_environment_path(), f"{folder or ''}\n")


def data_folder() -> Path:
    return Path(bpy.utils.user_resource("DATAFILES", path="pigraph"))


def own_words() -> dict[str, str]:
    return read_words(path) if (path := words_file()) else {}


def save_words(words: dict[str, str]) -> None:
    write_words(_words_path(), words)


def check_word(word: str) -> str:
    """As the file spells it."""
    if not (tidy := " ".join(word.casefold().split())):
        raise PiGraphError("Give the word and what it means, as in: chesterfield is a couch.")
    return tidy


def _environment_path() -> Path:
    return _words_path().with_name("video_python.txt")


def _words_path() -> Path:
    if _PACKAGE.startswith("bl_ext."):
        return Path(bpy.utils.extension_path_user(_PACKAGE), "words.txt")
    return data_folder() / "words.txt"  # installed with pip
