"""Batches: staging and rendering each scene, in Blenders of their own, here or on a cluster."""
