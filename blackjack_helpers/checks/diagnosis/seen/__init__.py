"""General causes, read from the record of a run. Each names lines and values, and never the mended code."""
