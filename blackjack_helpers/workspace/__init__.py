"""A student's own folder of lessons."""
