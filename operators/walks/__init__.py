"""Animating a text, cost maps and motion graphs: their operators and fields."""
