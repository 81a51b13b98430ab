"""A floor, a camera and lamps for a scene that lacks them."""
