from tests.grading.evening import evening  # noqa: F401
