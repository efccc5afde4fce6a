"""Runs the cells and the tests, inside the notebook's own process."""
