"""Importing, teaching and learning."""
