import sys
import threading
import time
from contextvars import copy_context

import pytest

from blackjack_helpers.runner import Stop, run
from blackjack_helpers.runner.watchdog import ALLOWANCE, Allowance


def function(body):
    """No source is kept, as for code that came through `exec`."""
    namespace = {"sys": sys, "time": time, "nap": time.sleep}
    exec("def f():\n" + "".join(f"    {line}\n" for line in body.splitlines()), namespace)
    return namespace["f"]


BY_THE_CLOCK = "while True: sorted(range(9999))"
ENDLESS = {
    "while True: pass": Stop.LOOP,
    "x = 1\nwhile x: x = 1": Stop.LOOP,
    "cards = [1]\nfor card in cards: cards.append(card)": Stop.LOOP,
    "cards = [1]\nwhile True: cards = cards + cards": Stop.LOOP,
    "[n for n in iter(int, 1)]": Stop.LOOP,
    BY_THE_CLOCK: Stop.LOOP,
    "while True: print('card ' * 20)": Stop.PRINTING,
    "f()": Stop.RECURSION,
    "while True: time.sleep(1)": Stop.SLEEP,
    "nap(3600)": Stop.SLEEP,
    "exit()": Stop.EXIT,
    "quit()": Stop.EXIT,
    "sys.exit(1)": Stop.EXIT,
    "input()": Stop.INPUT,
    "sys.stdin.readline()": Stop.INPUT,
}
GUARDS = [
    "{}",
    "while True:\n  try:\n    {}\n  except:\n    pass",
    "kept = []\nwhile True:\n  try:\n    {}\n  except BaseException as error:\n    kept.append(error)",
    "while True:\n  try:\n    {}\n  finally:\n    kept = 1",
    "while True:\n try:\n  while True:\n   try:\n    {}\n   except: continue\n except: f()",
]


@pytest.mark.parametrize("guard", GUARDS, ids=["plain", "bare except", "kept", "finally", "nested"])
@pytest.mark.parametrize("body", ENDLESS)
def test_endless_code_is_stopped_whatever_it_catches(body, guard):
    tracer = sys.gettrace()
    context = copy_context()
    context.run(ALLOWANCE.set, Allowance(seconds=0.1) if body == BY_THE_CLOCK else Allowance())
    outcome = context.run(run, function(guard.format(body if guard == "{}" else body.replace("\n", "\n    "))))
    assert outcome.stopped is ENDLESS[body]
    assert outcome.place.function == "f"
    assert (sys.gettrace(), sys.exception()) == (tracer, None)


def test_a_dialogue_is_recorded_up_to_the_first_unanswered_question():
    outcome = run(function("while True:\n  try: print('got', input('Hit? '))\n  except: print('oops')"), answers="yn")
    assert outcome.dialogue == "Hit? y\ngot y\nHit? n\ngot n\nHit? "


def test_a_dramatic_pause_and_a_warning_cost_nothing(capsys):
    outcome = run(function("nap(30)\nprint('careful', file=sys.stderr)\nreturn 7"))
    assert (outcome.result, outcome.stopped, capsys.readouterr().err) == (7, None, "")


def test_the_stop_button_still_works():
    with pytest.raises(KeyboardInterrupt):
        run(function("raise KeyboardInterrupt"))


def test_the_sleep_of_another_thread_is_not_the_students():
    naps = []
    sleeper = threading.Thread(target=lambda: (time.sleep(0.2), naps.append(time.monotonic())))
    start = time.monotonic()
    outcome = run(lambda: (sleeper.start(), sleeper.join()))
    assert outcome.returned and naps[0] - start >= 0.15
