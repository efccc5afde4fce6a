"""The names that a student imports. Each loads on first use, so the terminal game starts without Jupyter."""

from importlib import import_module
from typing import Any

_HOMES = {
    "check": "checks.verbs",
    "hint": "checks.verbs",
    "predict": "checks.verbs",
    "progress": "checks.verbs",
    "example": "checks.own.example",
    "practice": "widgets.practice",
    "quiz": "widgets.quiz",
    "play": "widgets.play",
    "casino": "widgets.casino",
    "show": "widgets.show",
    "step": "widgets.step",
    "hand_in": "widgets.hand_in",
    "join": "widgets.join",
    "Rules": "game.rules",
    "best_move": "game.odds",
    "move_values": "game.odds",
    "best_strategy": "game.odds",
    "dealer_bust_chances": "game.odds",
    "dealer_hands": "game.simulator",
    "house_edge": "widgets.strategy",
    "simulate": "widgets.strategy",
    "perfect_players": "widgets.strategy",
    "show_strategy": "widgets.strategy",
    "plot_bankroll": "widgets.strategy",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
