"""Where the cameras stand, and when each is cut to."""
