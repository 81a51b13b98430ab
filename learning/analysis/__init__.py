"""Where in a room an action can happen, and what the things there are (PiGraphs, section 9.2)."""
