import pytest

from tests.grading.evening import evening, real_evening  # noqa: F401


def pytest_collection_modifyitems(items):
    for item in items:
        if {"evening", "real_evening"} & {*getattr(item, "fixturenames", ())}:
            item.add_marker(pytest.mark.slow)
