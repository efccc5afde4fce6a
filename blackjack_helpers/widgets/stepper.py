"""The Back and Next buttons of `step`."""

from collections.abc import Sequence

import ipywidgets

from blackjack_helpers.pictures.walkthrough import Moment
from blackjack_helpers.widgets.buttons import button, dim, row


class Stepper(ipywidgets.VBox):
    def __init__(self, moments: Sequence[Moment]) -> None:
        self.moments, self.position = moments, 0
        self.back, self.next = button("Back", lambda: self.move(-1)), button("Next", lambda: self.move(1))
        self.picture = ipywidgets.HTML()
        # The buttons are on top, so they stay under the pointer as the picture grows.
        super().__init__([row(self.back, self.next), self.picture])
        self.move(0)

    def move(self, steps: int) -> None:
        self.position = min(max(self.position + steps, 0), len(self.moments) - 1)
        self.picture.value = self.moments[self.position].html(self.position + 1, len(self.moments))
        dim(self.back, self.position == 0)
        dim(self.next, self.position == len(self.moments) - 1)
