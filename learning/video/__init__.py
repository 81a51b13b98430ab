"""Action plots from ordinary video (section 5 of Wang et al.). docs/video.md describes it."""
