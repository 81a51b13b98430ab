"""Who the six people are."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    sex: str
    age: str
    ancestry: tuple[float, float, float]  # shares of MakeHuman's african, asian and caucasian targets
    height: float  # metres, barefoot
    weight: float  # from -1, MakeHuman's thinnest, to 1, its heaviest

    @property
    def build(self) -> dict[str, float]:
        """The targets that shape the whole body, and with it the skeleton."""
        kind = f"{self.sex}-{self.age}"
        shares = dict(zip(("african", "asian", "caucasian"), self.ancestry, strict=True))
        extreme = "maxweight" if self.weight > 0 else "minweight"
        return {f"macrodetails/{name}-{kind}": share for name, share in shares.items() if share} | {
            f"macrodetails/universal-{kind}-averagemuscle-averageweight": 1 - abs(self.weight),
            f"macrodetails/universal-{kind}-averagemuscle-{extreme}": abs(self.weight),
        }


CAST = {
    "man": Person("male", "young", (0.1, 0.1, 0.8), 1.75, 0.0),
    "woman": Person("female", "young", (0.45, 0.1, 0.45), 1.63, -0.1),
    "boy": Person("male", "child", (0.65, 0.05, 0.3), 1.35, 0.0),
    "girl": Person("female", "child", (0.05, 0.35, 0.6), 1.29, 0.0),
    "old_man": Person("male", "old", (0.3, 0.1, 0.6), 1.70, 0.3),
    "old_woman": Person("female", "old", (0.0, 0.25, 0.75), 1.57, 0.25),
}
