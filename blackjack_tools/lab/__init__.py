"""Keeps a student's own folder of lessons, and opens it in JupyterLab."""
