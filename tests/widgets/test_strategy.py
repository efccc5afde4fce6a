import random
import re

import pytest
from IPython.display import DisplayHandle

from blackjack_helpers import (
    Rules,
    best_strategy,
    dealer_bust_chances,
    dealer_hands,
    house_edge,
    perfect_players,
    plot_bankroll,
    show_strategy,
    simulate,
)
from blackjack_helpers.game import odds, simulator
from blackjack_helpers.game.odds import square_costs
from blackjack_helpers.pictures.bankroll import outline
from blackjack_helpers.widgets import strategy as tools
from tests.course import solved

MISUSES = {
    "Rules(hit_soft_17='yes')": "hit_soft_17 must be True or False",
    "Rules(blackjack_pays='6:5')": "3:2 is 1.5",
    "house_edge(Rules)": "rules must look like Rules()",
    "house_edge(my_strategy())": "strategy=my_strategy",
    "house_edge(strategy=my_strategy)": "my_strategy is a function",
    "house_edge(strategy=None)": "end with a `return`",
    "house_edge(Rules(), None)": "For perfect play, leave the strategy out",
    "house_edge(insurance='no')": "insurance must be True or False",
    "show_strategy(None)": "end with a `return`",
    "show_strategy({(16, 10): 'hit'})": "the key (16, 10)",
    "simulate({('hard', 16, 10): 'H'})": "is 'H', but a move is",
    "simulate({}, 1e5)": "rounds must be a whole number",
    "simulate({}, 10**9)": "rounds must be a whole number",
    "simulate({}, 100,000)": "a comma in a number",
    "simulate({}, seed=[1])": "seed must be a whole number",
    "dealer_hands('10')": "rounds must be a whole number",
    "perfect_players(0)": "`players` should be a whole number",
    "perfect_players(10, 1e3)": "`rounds` should be a whole number",
    "perfect_players(30000, 1000)": "fewer players or fewer rounds",
    "perfect_players(10, seed='a')": "`seed` should be a whole number",
    "plot_bankroll()": "1 to 4 lists",
    "plot_bankroll(mine=simulate({}, 1))": "`mine` should be a list of chips",
    "plot_bankroll([1, None])": "holds None",
    "plot_bankroll([1, float('nan')])": "holds nan",
    "plot_bankroll([2**5000])": "up to 15 digits",
}


@pytest.mark.parametrize("code", MISUSES)
def test_a_misuse_shows_one_message_and_no_traceback(code):
    with pytest.raises((ValueError, AssertionError)) as failure:
        solved("06_strategy", code)
    [shown] = failure.value._render_traceback_()
    assert MISUSES[code] in shown


@pytest.mark.parametrize("rules", [Rules(), Rules(hit_soft_17=True)])
def test_the_dealers_hands_agree_with_the_exact_odds(rules):
    hands = dealer_hands(60_000, rules, seed=1)
    assert solved("06_strategy")["bust_rates"](hands) == pytest.approx(dealer_bust_chances(rules), abs=0.025)
    assert {total for _, total in hands} == set(range(17, 27))


def test_the_edge_without_a_strategy_is_against_perfect_play():
    rules = Rules(hit_soft_17=True)
    assert house_edge() == odds.house_edge(strategy=None)
    assert house_edge(rules) == odds.house_edge(rules)
    assert house_edge(rules, {}, True) == odds.house_edge(rules, {}, True)


@pytest.mark.slow
def test_perfect_players_get_their_own_results_by_the_exact_chances():
    rules = Rules(blackjack_pays=1.2)
    players = perfect_players(50, 2000, rules, seed=1)
    assert players == perfect_players(50, 2000, rules, seed=1)
    assert [len(results) for results in players] == [2000] * 50 and players[0] != players[1]
    for result, chance in odds.result_chances(rules).items():
        assert sum(results.count(result) for results in players) / 100_000 == pytest.approx(chance, abs=0.005)


def test_a_simulation_prints_its_interval_and_what_was_changed(capsys):
    run = simulate({}, 3000, Rules(hit_soft_17=True), insurance=True, seed=5)
    assert run == simulator.simulate({}, 3000, Rules(hit_soft_17=True), insurance=True, seed=5)
    shown = capsys.readouterr()
    assert "{:.2%} to {:.2%}".format(*run.interval) in shown.out
    assert "`hit_soft_17=True`, `insurance=True`" in shown.out
    assert not shown.err


def test_a_simulation_says_what_it_cannot_tell(capsys):
    simulate({}, 1, Rules(decks=1))
    shown = capsys.readouterr().out
    assert "needs 100 rounds" in shown
    assert "`decks` changes nothing" in shown


def test_stopping_a_simulation_clears_its_bar(monkeypatch):
    drawn = []

    def interrupt_once(handle, data, raw):
        drawn.append(data["text/html"])
        if len(drawn) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(tools, "in_notebook", lambda: True)
    monkeypatch.setattr(tools, "SECONDS_BETWEEN_UPDATES", -1)
    monkeypatch.setattr(DisplayHandle, "update", interrupt_once)
    with pytest.raises(AssertionError, match="You stopped the simulation"):
        simulate({}, 10_000)
    assert ["4,000 of 10,000" in html for html in drawn] == [True, False]


def test_the_chart_tells_given_squares_from_missing_ones_and_numbers_the_costliest(capsys):
    strategy = {("hard", 19, 10): "double", ("pair", 11, 11): "split"}
    show_strategy(strategy)
    shown = capsys.readouterr().out
    assert f"Exact house edge: {house_edge(strategy=strategy):.2%}" in shown
    assert "   19  s  s  s  s  s  s  s  s  D1 s\n" in shown
    assert "  A,A  h  h  h  h  h  h  h  h  h  P\n" in shown
    assert re.findall(r"\d\. `(.*)`", shown) == [str(square) for square in square_costs(strategy)][:5]


def test_perfect_play_has_no_numbered_square(capsys):
    show_strategy(best_strategy())
    assert capsys.readouterr().out.endswith("No square can be bettered.\n")


def test_a_long_plot_keeps_its_ends_and_extremes():
    chips = random.Random(1).sample(range(100_000), 100_000)
    kept = outline(chips)
    assert len(kept) < 1000
    assert {0, 99_999, chips.index(0), chips.index(99_999)} <= set(kept)


def test_a_plot_is_told_in_words(capsys):
    plot_bankroll(李=[1000, 1007.5, -20], _still=[5])
    assert capsys.readouterr() == (
        "李: from 1,000 chips to -20 in 2 rounds. Highest 1,007.50, lowest -20.\n"
        "_still: from 5 chips to 5 in 0 rounds. Highest 5, lowest 5.\n",
        "",
    )
