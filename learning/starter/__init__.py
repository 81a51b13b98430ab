"""Synthetic demonstrations, and the model learned from them."""
