"""Furniture: generators and retrieval."""
