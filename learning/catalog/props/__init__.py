"""Things that are held, or that stand on furniture. Each table of styles is listed in `generate.py`."""
