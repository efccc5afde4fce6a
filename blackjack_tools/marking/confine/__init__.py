"""Gives a notebook a process of its own, with limits and a sandbox."""
