"""Makes the student copies from the masters, tests them, and packs them for a class."""
