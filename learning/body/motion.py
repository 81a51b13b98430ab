"""How a body moves, apart from whose body it is."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..arrays import Bools, Floats
from .rotations import from_quaternions
from .skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Motion:
    """Evenly spaced frames. A pose is one frame."""

    root: Floats  # (T, 3): the pelvis joint in the world
    rotations: Floats  # (T, J, 4): each joint relative to its parent, the pelvis to the world; identity is neutral
    fps: float = 30.0
    contacts: dict[str, Bools] = field(default_factory=dict)  # by region or foot, (T,): whether it rests on something

    def __len__(self) -> int:
        return len(self.root)

    def joints(self, skeleton: Skeleton) -> tuple[Floats, Floats]:
        """World positions (T, J, 3) and rotations (T, J, 3, 3) of the joints of a body that moves like this."""
        return skeleton.forward(self.root, from_quaternions(self.rotations))
