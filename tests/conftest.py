import pytest
from hypothesis import settings

from tests.browser import browser, page  # noqa: F401
from tests.jupyter import lab, lab_server, shared_lab  # noqa: F401
from tests.table.room import open_room  # noqa: F401
from tests.table.visiting import visit  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Whatever starts a browser or a notebook's kernel is slow."""
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()) or item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.slow)
