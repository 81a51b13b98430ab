"""One reader a format, and the model file."""
