"""Gestures from a parameterized schema (Song and Neff), layered over any pose or walk."""
