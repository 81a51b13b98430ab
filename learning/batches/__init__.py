"""Labelled pictures in bulk: the job, its cameras, the labels, and the folder that holds them."""
