"""Skeletons, skin, motion, and the solver that poses them."""
