"""The terms of the solver. A new goal is a new small class here; the solver does not change."""
