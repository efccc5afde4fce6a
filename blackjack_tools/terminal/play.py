"""`blackjack play`: hit or stand against a dealer who hits soft 17."""

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.cards import Card, name_of, rank_of
from blackjack_helpers.game.record import Record
from blackjack_helpers.game.round import Round
from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.seats import Hand
from blackjack_helpers.game.shoe import Shoe
from blackjack_tools.terminal.console import ask, ask_either, draw, read_piped_text_leniently
from blackjack_tools.terminal.profiles import add_to_record, clean_name, load_records, store_path
from blackjack_tools.terminal.stats import profile

RULES = Rules(hit_soft_17=True)
VERDICTS = {
    "blackjack": "Blackjack! You win.",
    "win": "You win.",
    "push": "Push.",
    "lose": "Dealer wins.",
    "bust": "You bust. Dealer wins.",
}


def play(name: str | None, shoe: Shoe) -> None:
    """Play until the player says no, input ends or Ctrl-C comes."""
    path = store_path()
    load_records(path)  # Report a damaged store before asking anything.
    read_piped_text_leniently()
    try:
        print("Blackjack\n=========")
        name = _ask_name() if name is None else clean_name(name)
        record = add_to_record(path, name, Record())
        print(f"Welcome{' back' if record.games else ''}, {name}. The dealer hits soft 17.")
        again = "yes"
        while again == "yes":
            # With nothing left after the bet, the round offers no insurance.
            game = Round(shoe, {name: 1}, RULES, bankrolls={name: 1})
            hand = game.seats[name].hands[0]
            _take_turn(game, name, hand)
            record = add_to_record(path, name, _result(hand))
            _show_ending(game.dealer, hand)
            print(f"Your record: {record.wins} won, {record.losses} lost, {record.pushes} pushed.")
            again = ask_either("Would you like to play again (y/n)?", "yes", "no")
        print(f"\n{profile(name, record)}\n\nThanks for playing.")
    except (EOFError, KeyboardInterrupt):
        print("\nGoodbye. Every finished hand is saved.")


def in_words(card: Card) -> str:
    return f"{'an' if rank_of(card) in ('A', '8') else 'a'} {name_of(card)}"


def _ask_name() -> str:
    while True:
        try:
            return clean_name(ask("What is your profile name?"))
        except UserError as problem:
            print(problem)


def _take_turn(game: Round, name: str, hand: Hand) -> None:
    print(f"\nDealer drew {in_words(game.up_card)}.")
    draw([game.up_card, None])
    print(f"You drew {in_words(hand.cards[0])} and {in_words(hand.cards[1])}.")
    _show_hand("Your", hand)
    while game.turn:
        move = ask_either("Would you like to hit or stand (H/S)?", "hit", "stand")
        game.act(name, move)
        if move == "hit":
            print(f"You drew {in_words(hand.cards[-1])}.")
            _show_hand("Your", hand)


def _show_ending(dealer: Hand, hand: Hand) -> None:
    print(f"\nDealer turns over {in_words(dealer.cards[1])}.")
    for card in dealer.cards[2:]:
        print(f"Dealer drew {in_words(card)}.")
    _show_hand("Dealer's", dealer)
    if dealer.blackjack or dealer.total > 21:
        print("Dealer has blackjack." if dealer.blackjack else "Dealer busts.")
    print(VERDICTS[str(hand.outcome)])


def _show_hand(whose: str, hand: Hand) -> None:
    draw(hand.cards)
    print(f"{whose} total is {hand.total}{' (soft)' if hand.soft and hand.total < 21 else ''}.")


def _result(hand: Hand) -> Record:
    return Record(hand.winnings > 0, hand.winnings < 0, hand.winnings == 0, hand.blackjack)
