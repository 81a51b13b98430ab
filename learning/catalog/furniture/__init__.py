"""Furniture, by category. A table of styles maps each name to the function that makes the pieces."""
