"""Starts a notebook's Python with some of its protections taken away, as on another system."""

import os

from tests.course import ROOT

START = f"""import sys
sys.path.append({str(ROOT)!r})
from blackjack_tools.marking.confine import guard, harmless, sandbox
"""
WITHOUT = {
    "nothing": "",
    "the kernel's": "sandbox.enter_sandbox = lambda folder: []",
    "a newer Landlock": "real = sandbox._landlock_version; sandbox._landlock_version = lambda libc: min(1, real(libc))",
}
WITHOUT["the guard or a newer Landlock"] = (
    f"{WITHOUT['a newer Landlock']}\nguard.Guard.start = lambda self: sys.path.insert(0, str(self.folder))"
)


def at_start(code, folder, monkeypatch):
    """Only a process that is not forked will run the code."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(START + code, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
