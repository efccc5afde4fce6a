"""Questions whose answers are found by running code: a generated program, or the student's own function."""
