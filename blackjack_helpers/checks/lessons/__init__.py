"""A teacher's notes, one file a lesson: the cases, the known mistakes, the hints and the predictions."""
