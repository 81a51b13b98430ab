"""An action plot, performed: grasps, the paths of hands and things, and the body that follows them."""
