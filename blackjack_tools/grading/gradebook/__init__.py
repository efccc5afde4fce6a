"""nbgrader's gradebook. It is written from the scorecards, and read for what people have entered there."""
