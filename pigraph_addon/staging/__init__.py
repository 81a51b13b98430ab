"""Snapshots in the open scene: their beats and takes, pins, and following furniture that has moved."""
