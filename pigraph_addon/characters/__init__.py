"""People as armatures, built in or the artist's: reading them, building them and posing them."""
