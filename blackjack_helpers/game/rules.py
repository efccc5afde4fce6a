"""What casinos vary."""

from dataclasses import dataclass
from fractions import Fraction

from blackjack_helpers.errors import BadValue

MOST_DECKS = 100
MOST_HANDS = 12
HIGHEST_PAYOUT = 100


@dataclass(frozen=True)
class Rules:
    """A casino's rules. Change one by naming it: Rules(hit_soft_17=True)."""

    decks: int = 6
    hit_soft_17: bool = False
    blackjack_pays: float = 1.5
    max_hands: int = 4
    double_after_split: bool = True
    split_aces_one_card: bool = True

    def __post_init__(self) -> None:
        for name, most in (("decks", MOST_DECKS), ("max_hands", MOST_HANDS)):
            count = getattr(self, name)
            if type(count) is not int or not 1 <= count <= most:
                raise BadValue(f"{name} must be a whole number from 1 to {most}, not {count!r}.")
        for name in ("hit_soft_17", "double_after_split", "split_aces_one_card"):
            require_bool(name, getattr(self, name))
        pays = self.blackjack_pays
        if isinstance(pays, bool) or not isinstance(pays, int | float | Fraction) or not 0 <= pays <= HIGHEST_PAYOUT:
            raise BadValue(f"blackjack_pays must be a number from 0 to {HIGHEST_PAYOUT} (3:2 is 1.5), not {pays!r}.")

    def dealer_hits(self, total: int, soft: bool) -> bool:
        return total < 17 or (total == 17 and soft and self.hit_soft_17)


def require_bool(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise BadValue(f"{name} must be True or False, not {value!r}.")


DEFAULT_RULES = Rules()


def require_rules(rules: object) -> None:
    if not isinstance(rules, Rules):
        advice = " To give a strategy, name it: strategy=my_strategy." if isinstance(rules, dict) else ""
        advice += " Is there a comma in a number? Write 100000, not 100,000." if rules == 0 else ""
        raise BadValue(f"rules must look like Rules() or Rules(hit_soft_17=True).{advice}")
