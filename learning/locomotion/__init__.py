"""Motion graphs, steering and cost maps: people who walk there."""
