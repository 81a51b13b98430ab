"""From any skeleton's track to a Motion of the standard joints."""

from .pose import capture, retarget

__all__ = ["capture", "retarget"]
