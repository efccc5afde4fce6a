"""On the course's website, Python runs inside the page. This is how a tool asks that page for something."""

import json
import sys
from collections.abc import Awaitable
from importlib import import_module
from typing import Any

from blackjack_helpers.errors import UserError

IN_BROWSER = sys.platform == "emscripten"

unfinished: list[Awaitable[None]] = []
"""A cell cannot wait for the page half-way. The kernel awaits these when its last line has run."""


async def ask(request: str, *arguments: object) -> Any:
    """Asks the page, and returns its answer. The requests are those of `answers` in the site's kernels.js."""
    reply = json.loads(await import_module("blackjack_page").ask(json.dumps([request, *arguments])))
    if "problem" in reply:
        raise UserError(reply["problem"])
    return reply["answer"]
