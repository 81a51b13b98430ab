"""Staging people, and changing one who is staged."""
