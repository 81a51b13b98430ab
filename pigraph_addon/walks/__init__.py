"""Animations from a text, motion graphs and cost maps in the open scene."""
