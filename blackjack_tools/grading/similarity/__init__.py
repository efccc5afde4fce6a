"""Finds answers that are alike in ways that are rare in the class, for a person to look at. Read search.py first."""
