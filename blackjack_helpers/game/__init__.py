"""The rules of the game. No input, no output, no Jupyter."""
