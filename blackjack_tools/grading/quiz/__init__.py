"""A quiz on paper, with one page for each student."""
