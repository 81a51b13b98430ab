"""Tabletop animations: their operators, their fields, and the list of steps."""
