"""Records what a master's answers do, for the exercises that have `examples=` in place of a rule."""
