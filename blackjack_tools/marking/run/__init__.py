"""Decides which cells run, in which order and how often, and keeps each test's best result."""
