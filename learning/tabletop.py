"""From an action plot, or from none, to a Take: someone at a table, and all that their hands do there."""
