"""PiGraphs (Savva et al. 2016): learning interactions, and generating snapshots of them."""
