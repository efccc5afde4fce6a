"""The terminal game and its saved profiles."""
