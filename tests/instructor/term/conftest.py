from tests.instructor.grading.evening import evening  # noqa: F401
