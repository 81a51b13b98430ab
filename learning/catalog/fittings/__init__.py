"""The shell of a room, and what is fixed to it. Each table of styles is listed in `generate.py`."""
