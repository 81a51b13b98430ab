"""Text to actions."""
