"""Saves the bytecode of what a lesson imports, which halves Python's time to start. bytecode.mjs runs it in Pyodide."""

import marshal
import sys
import zipfile
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

import blackjack_helpers
from blackjack_helpers.checks.catalogue import load_lessons

USED = ["pyodide_kernel", "blackjack_tools.browser.jobs", "blackjack_tools.marking.saved_work.live"]
# Files that are unpacked at each start have no steady date, so Python is told to trust these as they are.
UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def save(target: str) -> None:
    """Writes a zip with the folders `standard` and `libraries`."""
    load_lessons()
    for name in USED:
        import_module(name)
    for name in blackjack_helpers.__all__:
        getattr(blackjack_helpers, name)
    libraries = Path(blackjack_helpers.__file__).parent.parent
    specs = {spec.origin: spec for module in list(sys.modules.values()) if (spec := getattr(module, "__spec__", None))}
    with zipfile.ZipFile(target, "w") as archive:
        for origin in sorted(origin for origin in specs if origin and origin.endswith(".py")):
            spec = specs[origin]
            if Path(origin).is_relative_to(libraries):
                place = Path("libraries", Path(cache_from_source(origin)).relative_to(libraries))
            else:
                place = Path("standard", Path(f"{origin}c").relative_to(spec.loader.archive))
            archive.writestr(str(place), UNCHECKED + marshal.dumps(spec.loader.get_code(spec.name)))
