"""From Video: its operators and fields."""
