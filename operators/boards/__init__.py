"""Storyboards: their operators, their fields, and the list of beats."""
