"""What the Gesture panel's properties need of a schema. It is written out, since that module is slow to load."""

NONE, DATA, OBJECT, NAME, BODY = "none", "data", "object", "name", "body"
LONGEST = 600.0  # s
BODY_LOCATIONS = (
    "head", "forehead", "nose", "lips", "chin", "cheek", "ear", "chest", "belly", "hip", "shoulder", "forearm", "palm"
)  # fmt: skip
FINGER_POSES = ("relaxed", "straight", "flat", "spread", "cupped", "hooked", "fist", "point", "thumb-up", "pinch")
