"""Makes a sound copy of a damaged notebook. Nothing here runs a student's code."""
