"""From a screenplay to the beats of its scenes."""
