"""The instructor's side: releasing lessons and grading them."""
