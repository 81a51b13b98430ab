"""One module for each category of furniture. Its `STYLES` maps a name to the function that makes the pieces."""
