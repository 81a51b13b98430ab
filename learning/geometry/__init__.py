"""Rooms, their rigid parts, and what is derived from them."""
