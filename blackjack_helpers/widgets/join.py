"""join: a seat at the shared table, from a notebook."""

from html import escape
from urllib.parse import urlencode

from blackjack_helpers.display import Misuse, for_nobody, present
from blackjack_helpers.errors import UserError
from blackjack_helpers.game.round import HIGHEST_BET
from blackjack_helpers.game.strategy import Strategy, check_strategy
from blackjack_helpers.pictures.panel import panel
from blackjack_helpers.table_client.links import Link, looks_like_address, read_link
from blackjack_helpers.table_client.names import tidy_name
from blackjack_helpers.web_page import IN_BROWSER
from blackjack_helpers.widgets.strategy import show_strategy

IF_IT_FAILS = "If it does not open, compare the address with the projector's, and use your instructor's network."
BY_HAND = "A strategy can play your seat only where the course is installed. Here, play by its chart, which is below."


def join(
    address: str, name: str, strategy: Strategy | None = None, *, bet: int = 10, rounds: int = 20, code: str = ""
) -> None:
    """Take a seat at the shared table, for example `join('http://192.168.1.20:8765/?room=ABC234', 'Ann')`.

    With a `strategy`, your notebook plays the seat: it bets `bet` chips a round, for `rounds` rounds.
    To bring your name and chips from your phone, press Move there, and give its code, as in `code='K7P2QX'`.
    """
    if for_nobody():
        return
    if looks_like_address(name) and not looks_like_address(address):
        raise Misuse("The name and the address are swapped. The address comes first, as in join(address, 'Ann').")
    try:
        link, name = read_link(address), _checked(name, strategy, bet, rounds, code)
    except (UserError, ValueError) as problem:
        raise Misuse(str(problem)) from None
    if IN_BROWSER:
        _link_to_seat(link, name, strategy, code)
    else:
        from blackjack_helpers.widgets.seat import take_seat

        take_seat(link, name, strategy, bet, rounds, code)


def _checked(name: object, strategy: object, bet: object, rounds: object, code: object) -> str:
    """The name as the table shows it, if all of these make sense."""
    if not isinstance(name, str):
        raise UserError("After the address, join needs your name in quotes, as in join(address, 'Ann').")
    if not isinstance(code, str):
        raise UserError("Put the code in quotes, as in code='K7P2QX'.")
    if strategy is not None:
        check_strategy(strategy)
    for label, number in (("bet", bet), ("rounds", rounds)):
        if type(number) is not int or not 1 <= number <= HIGHEST_BET:
            raise UserError(f"`{label}` should be a whole number such as 10, but is {number!r:.40}.")
    return tidy_name(name)


def _link_to_seat(link: Link, name: str, strategy: Strategy | None, code: str) -> None:
    """Shows a link to the seat. A page that came by https may neither show nor talk to a table on plain http."""
    page = f"{link.url()}#{urlencode({'name': name} | ({'code': code} if code else {}))}"
    notes = [IF_IT_FAILS] if strategy is None else [IF_IT_FAILS, BY_HAND]
    anchor = f'<a href="{escape(page)}" target="_blank" rel="noreferrer" style="text-decoration:underline">'
    html = f"<p>{anchor}Open your seat at the table, in its own tab</a></p>" + "".join(f"<p>{n}</p>" for n in notes)
    present("\n".join([f"Your seat is at {page}", *notes]), panel(html))
    if strategy is not None:
        show_strategy(strategy)
