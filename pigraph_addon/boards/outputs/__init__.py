"""What is made of a storyboard: panels, PDF, shot list, animatic and glTF."""
