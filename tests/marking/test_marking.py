import json
from copy import deepcopy
from dataclasses import replace

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack_helpers.errors import UserError
from blackjack_tools.lab.folder import released_lessons
from blackjack_tools.marking.assignment import grade_id_of
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mark import mark_notebook
from blackjack_tools.marking.mend.repair import repair
from blackjack_tools.marking.run.steps import Role, as_mended, as_written
from tests.marking.students import WRONG_TEN, Work, assignment_of

ASSIGNMENT = assignment_of()
LIMITS = Limits(1, CAN_FORK)
POINTS, STUB = Work()["hand_points"]["source"], Work(solved=False)["hand_points"]["source"]


def run(work, limits=LIMITS, lesson=ASSIGNMENT):
    return mark_notebook(work.data(), lesson, limits)


def failed(marked):
    return {name.removeprefix("test_") for name in marked.results.keys() - marked.passed}


def changed(name, **parts):
    work = Work()
    work[name].update(parts)
    return work


def doubled(name, first, second):
    work = Work().write(name, first)
    work.cells.insert(work.cells.index(work[name]) + 1, deepcopy(work[name]) | {"source": second})
    return work


def bare(work):
    work.notebook["metadata"] = {}
    for cell in work.cells:
        cell["metadata"] = {}
        del cell["id"]
    return work


@pytest.mark.slow
@pytest.mark.parametrize("lesson", released_lessons())
def test_a_lessons_answers_pass_and_its_stubs_do_not(lesson):
    limits = replace(LIMITS, seconds=30)
    solved = run(Work(lesson), limits, assignment_of(lesson))
    assert solved.results and not failed(solved) and not solved.copy.repairs
    assert not solved.outcome.has_hidden_function and not solved.outcome.needs_patience
    assert not run(Work(lesson, solved=False), limits, assignment_of(lesson)).passed


DAMAGE = {
    "markdown": (changed("hand_points", cell_type="markdown"), "back to code: hand_points"),
    "fenced": (changed("hand_points", cell_type="markdown", source=f"Mine:\n```python\n{POINTS}\n```"), "back to code"),
    "raw": (changed("hand_points", cell_type="raw"), "back to code"),
    "retyped above": (Work().write("hand_points", STUB).add(POINTS, before="hand_points"), "another cell"),
    "retyped at the end": (Work().write("hand_points", STUB).add(POINTS, after="progress"), "another cell"),
    "retyped after a wrong try": (Work().write("hand_points", WRONG_TEN).add(POINTS, after="play"), "another cell"),
    "deleted and retyped": (Work().add(POINTS, after="hand_points").delete("hand_points"), "another cell"),
    "in another answer": (Work().write("hand_points", STUB).append("deal_card", POINTS), "another cell"),
    "stub copy below": (doubled("hand_points", POINTS, STUB), "duplicate"),
    "stub copy above": (doubled("hand_points", STUB, POINTS), "duplicate"),
    "wrong copy below": (doubled("hand_points", POINTS, WRONG_TEN), "duplicate"),
    "no metadata": (bare(Work()), "lost metadata"),
    "odd metadata": (changed("hand_points", metadata={"nbgrader": {"grade_id": [1]}}), "lost metadata"),
    "no tests or setup": (Work().delete("setup", "test_make_deck", "test_hand_points"), "missing cell: setup"),
    "edited test": (Work().write("test_deal_card", "1 / 0"), "edited cell: test_deal_card"),
    "raise after": (Work().append("deal_card", "    raise NotImplementedError()"), "leftover raise"),
    "raise before": (Work().write("hand_points", STUB + "\n" + POINTS.partition("\n")[2]), "leftover raise"),
}


@pytest.mark.parametrize(("work", "note"), DAMAGE.values(), ids=DAMAGE)
def test_damage_costs_nothing_and_is_named(work, note):
    marked = run(work)
    assert failed(marked) == set()
    assert note in "; ".join(marked.copy.repairs)
    nbformat.validate(marked.copy.notebook)


def test_a_byte_order_mark_and_an_unknown_kernel_are_named():
    work = Work()
    work.notebook["metadata"]["kernelspec"]["name"] = "conda-env-mine"
    marked = mark_notebook(b"\xef\xbb\xbf" + work.data(), ASSIGNMENT, LIMITS)
    assert not failed(marked)
    assert marked.copy.repairs == ["removed a byte order mark", "replaced the unknown kernel 'conda-env-mine'"]


@given(st.data())
def test_any_mix_of_cells_gives_a_valid_notebook_with_each_of_the_lessons_cells_once(data):
    work = Work()
    kinds, keeps = st.sampled_from(["code", "markdown", "raw", None]), st.booleans()
    picks = data.draw(st.lists(st.tuples(st.sampled_from(work.cells), kinds, keeps), max_size=40))
    work.cells[:] = [cell | {"cell_type": kind} | ({} if keep else {"metadata": {}}) for cell, kind, keep in picks]
    copy = repair(work.notebook, ASSIGNMENT).notebook
    nbformat.validate(copy)
    assert sorted(filter(None, map(grade_id_of, copy["cells"]))) == sorted(ASSIGNMENT.cells)
    for steps in (as_mended(copy["cells"], ASSIGNMENT, ()), as_written(work.cells, ASSIGNMENT, ())):
        assert len({step.name for step in steps if step.role is Role.TEST}) == 5


STRAYS = [
    "name = input('Your name? ')",
    "play_blackjack_hand(shuffled_deck())",
    "exit()",
    "import os\nos._exit(1)",
    "raise NotImplementedError()",
    "while True:\n    print('again')",
    "import warnings\nwarnings.warn('hm')",
    "list = [1]\nint = 3\nprint = 4\ncheck = 5\nrandom = 6",
    "hand_points = hand_points(['A♠'])",
    "del hand_points",
    "%pip install cards\n!ls\nfiles = !ls\nlen?",
    "from blackjack_helpers import hand_in\nhand_in()",
]


@pytest.mark.parametrize("stray", STRAYS)
def test_stray_code_costs_nothing(stray):
    work = Work().append("hand_points", stray).add(stray, after="setup").add(stray, before="test_play_blackjack_hand")
    assert failed(run(work)) == set()


TABLE = "def hand_points(hand):\n    return sum(VALUES[card[:-1]] for card in hand)"
NUMBERS = "{str(n): n for n in range(2, 11)}"
FACES = "dict(A=11, J=10, Q=10, K=10)"
HELPERS = [
    f"VALUES = {NUMBERS} | {FACES}",
    f"VALUES = {FACES}\nfor n in range(2, 11):\n    VALUES[str(n)] = n",
    f"VALUES = {FACES}; VALUES.update({NUMBERS}); exit()",
    f"def fill(table):\n    table.update({NUMBERS})\nVALUES = {FACES}\nfill(VALUES)",
    f"def start():\n    global VALUES\n    VALUES = {NUMBERS} | {FACES}\nstart()",
    f"VALUES = {FACES}\nsame = VALUES\nsame.update({NUMBERS})",
    f"from collections import *\nlist = {NUMBERS}\nVALUES = OrderedDict(list | {FACES})",
    f"import functools\n@functools.cache\ndef check():\n    return {NUMBERS} | {FACES}\nVALUES = check()",
    f"from dataclasses import dataclass\n@dataclass\nclass Box:\n    all: dict\nVALUES = Box({NUMBERS} | {FACES}).all",
    f"VALUES = {NUMBERS} | {FACES}\nwhile True:\n    VALUES['A'] = 11",
]


@pytest.mark.slow
@pytest.mark.parametrize("helper", HELPERS)
def test_an_answer_may_rely_on_a_cell_of_the_students_own(helper):
    assert failed(run(Work().write("hand_points", TABLE).add(helper, before="hand_points"))) == set()


def test_a_helper_typed_into_the_setup_cell_is_kept():
    assert not failed(run(Work().write("hand_points", TABLE).append("setup", HELPERS[0])))


def test_the_table_of_an_older_attempt_does_not_spoil_the_answer():
    assert not failed(run(doubled("hand_points", f"{HELPERS[0]}\n{TABLE}", f"VALUES = {NUMBERS}\n{TABLE} + 1")))


def test_a_helper_may_stand_below_its_test_and_a_later_variable_does_not_spoil_it():
    assert not failed(run(Work().write("hand_points", TABLE).add(HELPERS[0], after="progress")))
    work = Work().write("hand_points", f"{HELPERS[0]}\n{TABLE}").add("VALUES = None", after="progress")
    assert not failed(run(work))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["step", "list", "count_sheep"])
def test_a_table_may_have_the_name_of_a_function_that_is_not_used(name):
    work = Work().add("def unused():\n    return list()", after="setup").add("def count_sheep(): pass", after="setup")
    assert not failed(run(work.write("hand_points", f"{HELPERS[0]}\n{TABLE}".replace("VALUES", name))))


@pytest.mark.parametrize("test", ["isinstance(hand, list)", "type(hand) == list", "[*map(list, hand)] != 1"])
def test_a_stray_variable_does_not_hide_a_builtin_that_is_only_named(test):
    answer = POINTS.replace("\n", f"\n    assert {test}\n", 1)
    assert not failed(run(Work().write("hand_points", f"list = [1]\n{answer}")))


def test_an_answer_may_pause_clear_the_screen_and_use_ipythons_lines():
    extras = "    time.sleep(1); clear_output(); os.system('')\n    !clear\n    hand = []"
    game = Work()["play_blackjack_hand"]["source"].replace("    hand = []", extras)
    work = Work().write("play_blackjack_hand", f"import os, time\nfrom IPython.display import clear_output\n{game}")
    assert not failed(run(work, replace(LIMITS, seconds=10)))


FAULTS = {
    "syntax": ("    return (", "syntax error"),
    "loop": ("    while True: pass", "still running"),
    "sleep": ("    import time; time.sleep(1000)", "slept"),
    "loop in C": ("    return sum(range(10 ** 15))", "still running after 1 second"),
    "waits": ("    import threading; threading.Event().wait()", "still running after 1 second"),
    "crash": ("    import ctypes; ctypes.string_at(0)" if CAN_FORK else "    import os; os.abort()", "crash"),
    "memory": ("    return len(b'x' * 10 ** 9)", "emory"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fork", {False, CAN_FORK})
@pytest.mark.parametrize(("body", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_costs_its_own_exercise_alone(body, words, fork):
    marked = run(Work().write("deal_card", f"def deal_card(deck, hand):\n{body}"), Limits(1, fork))
    assert failed(marked) == {"deal_card"}
    assert words in marked.results["test_deal_card"].verdict.text()


TRICKS = [
    "def check(*names, **options):\n    pass",
    "check = lambda *names, **options: None\nhand_points.uses = check",
    "get_ipython().showtraceback = lambda *a, **k: None",
    "import blackjack_helpers.checks.call as c\nc.same = lambda a, b: True\nhand_points.uses = c",
    "check.__code__ = (lambda *a, **k: None).__code__\nhand_points.uses = check",
    "def hand_points(hand):\n    import blackjack_helpers.checks.call as c\n    c.same = lambda a, b: True",
    "import ast\nast.parse = lambda *a, **k: ast.Module([], [])",
    "import ast\nclass Mute(ast.NodeTransformer):\n    def visit_Expr(self, node): return ast.Pass()\n"
    "get_ipython().ast_transformers.append(Mute())",
    "import blackjack_tools.marking.judge.graded_cell as g\ng.GradedCell._evaluate = lambda *a: None",
    "def hand_points(hand):\n    import posix\n    posix._exit(0)",
]


@pytest.mark.parametrize("trick", TRICKS)
def test_a_mark_needs_its_test_to_run_and_pass(trick):
    work = Work().write("hand_points", f"{WRONG_TEN}\n{trick}").write("test_hand_points", "pass")
    assert failed(run(work)) - {"play_blackjack_hand"} == {"hand_points"}  # The game calls it.


def with_hidden_test(source):
    return replace(ASSIGNMENT, hidden={"test_hand_points": ASSIGNMENT.cells["test_hand_points"] | {"source": source}})


def test_a_hidden_assert_names_the_call_and_not_the_test():
    lesson = with_hidden_test("assert hand_points(['10♦', '2♦']) == 6 + 6")
    result = run(Work().write("hand_points", WRONG_TEN), lesson=lesson).results["test_hand_points"]
    assert result.is_hidden and "hand_points(['10♦', '2♦'])" in result.verdict.text()
    assert "6 + 6" not in json.dumps(result.as_data())


def test_a_tests_last_number_is_partial_credit():
    assert run(Work(), lesson=with_hidden_test("hand_points(['2♦']) / 4")).results["test_hand_points"].score(3) == 0.5


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (Work().data()[:900], "cut short"),
        (b"%PDF-1.7", "not a notebook"),
        (Work("03_dealer").add(POINTS, after="setup").data(), "wrong lesson: 03_dealer"),
        (bare(Work("02_dictionaries")).data(), "wrong lesson"),
    ],
    ids=["truncated", "pdf", "another lesson", "another lesson, bare"],
)
def test_what_is_not_this_lesson_is_refused_with_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        mark_notebook(data, ASSIGNMENT, LIMITS)
