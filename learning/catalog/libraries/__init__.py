"""Users' libraries of models: what they hold, how it is read, and what is remembered of it."""
