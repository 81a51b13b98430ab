"""Turns MakeHuman's mesh into the six dressed bodies. It runs while pip builds, so it needs only numpy."""
