"""The open scene as a Room: its shapes, things, floors, scans and labels."""
