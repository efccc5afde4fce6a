"""Where the cards come from."""

import random
from collections.abc import Iterable, Iterator

from blackjack_helpers.game.cards import Card, new_deck


class Shoe:
    """Shuffled decks that never run dry. The `stacked` cards come out first, in the order given."""

    def __init__(self, decks: int = 6, seed: int | None = None, stacked: Iterable[Card] = ()) -> None:
        # Unseeded, the shuffles come from the system, so that watching many rounds does not give away the next.
        self._random = random.SystemRandom() if seed is None else random.Random(seed)
        self.cards = self._shuffled(new_deck() * decks)
        self.on_table: list[Card] = []
        self.discards: list[Card] = []
        on_top = list(stacked)
        for card in on_top:
            if card not in new_deck():
                raise ValueError(f"{card!r} is not a card. Cards look like 'A♠' and '10♦'.")
            if card in self.cards:
                self.cards.remove(card)
        self.cards += reversed(on_top)
        self._cut = min(decks * 52 // 4, len(self.cards) - len(on_top))

    def start_round(self) -> None:
        """Clear the table, and shuffle everything once three quarters of the shoe are dealt."""
        self.discards += self.on_table
        self.on_table = []
        if len(self.cards) <= self._cut:
            self.cards, self.discards = self._shuffled(self.cards + self.discards), []

    def draw(self) -> Card:
        """The next card. An empty shoe takes back its discards or, if every card is on the table, a new deck."""
        if not self.cards:
            self.cards, self.discards = self._shuffled(self.discards or new_deck()), []
        card = self.cards.pop()
        self.on_table.append(card)
        return card

    def top(self, count: int) -> list[Card]:
        """The next cards, which stay in the shoe. As in any deck, the last is dealt first."""
        cards = [self.draw() for _ in range(count)]
        self.cards += [self.on_table.pop() for _ in cards]
        return cards[::-1]

    def _shuffled(self, cards: list[Card]) -> list[Card]:
        self._random.shuffle(cards)
        return cards


class InfiniteShoe:
    """Every card is equally likely at every draw, as the exact odds assume."""

    def __init__(self, seed: int | None = None) -> None:
        self.draw = self._endless(random.Random(seed)).__next__

    def start_round(self) -> None:
        """Does nothing, as there is nothing to shuffle."""

    @staticmethod
    def _endless(chance: random.Random) -> Iterator[Card]:
        while True:
            yield from chance.choices(new_deck(), k=1024)
