"""Judges a student's answers. `verbs.py` is what the student calls; `lessons/` is what a teacher writes."""
