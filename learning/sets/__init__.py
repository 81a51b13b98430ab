"""The room that a scene needs: generated, or the artist's with what it lacks."""
