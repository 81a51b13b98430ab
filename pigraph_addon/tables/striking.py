"""Taking a tabletop animation down."""

from __future__ import annotations

import re
from contextlib import ExitStack

from ...learning.action_plots.actions import RULES
from .. import tags
from ..display.overlays import overlays, remove_overlays
from ..scene import scene
from ..writing.dismantling import Borrowed, Dismantling
from .plays import player, players, read_play

HEAT = "tabletop places"  # the key of the overlay that lies on the table
_STEP = re.compile(rf"\d+ \(({'|'.join(RULES)})\b.*\)")  # a marker's name


class Strike(Dismantling):
    """The earlier animation, and what is left of any whose person was deleted."""

    def __init__(self, undo: ExitStack) -> None:
        self.person = person = player()
        self.saved = saved = read_play(person) if person else None
        borrowed = Borrowed(person, saved.before, saved.action) if person and saved and saved.before else None
        super().__init__(undo, tags.PLAY, {other.get(tags.PLAY) for other in players() if other != person}, borrowed)

    def finish(self) -> None:
        markers = scene().timeline_markers
        for marker in [marker for marker in markers if _STEP.fullmatch(marker.name)]:
            markers.remove(marker)
        if self.rig:
            del self.rig[tags.PLOT]
            self.rig.pop(tags.PLAY, None)
        super().finish()
        remove_overlays(overlays(HEAT))
