"""The names that a student imports."""
