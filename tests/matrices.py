"""By default a large matrix runs a seeded share of its cases, and a `weekly` test none. `--whole` runs everything."""

import hashlib
from collections import defaultdict

import pytest


def pytest_addoption(parser):
    parser.addoption("--whole", action="store_true", help="also run the weekly tests, and every case of a matrix")


def seeded_share(cases, count, key=repr):
    """The same ones in every run, in their order. A new case displaces at most one."""
    cases = list(cases)
    ranked = sorted(range(len(cases)), key=lambda at: hashlib.sha256(key(cases[at]).encode("utf-8")).digest())
    return [cases[at] for at in sorted(ranked[:count])]


@pytest.fixture(scope="session")
def share(pytestconfig):
    """For a test that loops over its cases: `for case in share(cases, 20)`."""
    return (lambda cases, count, key=repr: list(cases)) if pytestconfig.getoption("whole") else seeded_share


def pytest_collection_modifyitems(config, items):
    """For a parametrized test: `@pytest.mark.share(20)`."""
    matrices, left_out = defaultdict(list), set()
    for item in [] if config.getoption("whole") else items:
        if item.get_closest_marker("weekly"):
            left_out.add(item)
        elif marker := item.get_closest_marker("share"):
            matrices[item.nodeid.partition("[")[0], *marker.args].append(item)
    for (_, count), cases in matrices.items():
        left_out |= set(cases) - set(seeded_share(cases, count, key=lambda item: item.nodeid))
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
