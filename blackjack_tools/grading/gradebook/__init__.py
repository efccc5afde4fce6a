"""nbgrader's gradebook. Read update.py first: it calls the other files in order."""
