"""Gestures: their operators, their fields, and the list of segments."""
