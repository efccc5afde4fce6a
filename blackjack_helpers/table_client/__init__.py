"""Talks to the shared table, for `join`. The server reads the same links, names and messages."""
