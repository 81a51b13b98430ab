"""Keeps a pose that exists true to furniture that has moved, and to pins. It needs no model."""
