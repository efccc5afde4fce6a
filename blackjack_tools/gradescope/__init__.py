"""Packs an autograder for Gradescope, and runs in it."""
