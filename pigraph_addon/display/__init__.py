"""What was learned or found, shown in the viewport and as pictures."""
