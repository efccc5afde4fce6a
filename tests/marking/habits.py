"""Seeded notebooks that vary how a student sets things up. The pieces are model-written.

An answer works only if its table, `NAME`, holds 21 under 'goal' when it is tested.
"""

import random
import re

from tests.marking.students import Work, assignment_of

SETUPS = [
    "NAME = {'goal': 21}",
    "NAME = {}\ndef add(key, value, table=NAME): table[key] = value\n"
    "for key, value in {'goal': 21}.items(): add(key, value)",
    "NAME = {}\nclass Card:\n    @classmethod\n    def load(cls): NAME['goal'] = 21\nCard.load()",
    "NAME = {}\nclass Rule:\n    def __init__(self, key): NAME[key] = 21\nRule('goal')",
    "NAME = {}\nclass Base:\n    def __init_subclass__(cls): NAME[cls.__name__] = 21\nclass goal(Base): pass",
    "NAME = {}\ndef register(function):\n    NAME[function.__name__] = function()\n@register\ndef goal(): return 21",
    "NAME = {}\nput = NAME.__setitem__\nput('goal', 21)",
    "NAME = {}\n[NAME.setdefault(key, 21) for key in ['goal']]",
    "NAME = {}\nfill = lambda: NAME.update(goal=21)\nfill()",
    "globals()['NAME'] = {'goal': 21}",
    "exec(\"NAME = dict(goal=21)\")",
    "def build(): return {'goal': 21}\nNAME = %time build()",
    "%%time\nNAME = {'goal': 21}",
    "%%capture\nprint('setting up')\nNAME = {'goal': 21}",
    ">>> NAME = {}\n>>> for key in ['goal']:\n...     NAME[key] = 21\n...",
    "In [3]: NAME = {'goal': 21}",
    "    NAME = {'goal': 21}\n    print(NAME)",
    "from __future__ import annotations\ndef build(size: Unknown) -> Table: return {'goal': size}\nNAME = build(21)",
    "from dataclasses import dataclass, asdict\n@dataclass\nclass Aim:\n    goal: int = 21\nNAME = asdict(Aim())",
    "from enum import IntEnum\nAim = IntEnum('Aim', {'goal': 21})\nNAME = {aim.name: aim.value for aim in Aim}",
    "import json\nwith open('NAME.json', 'w') as file: json.dump({'goal': 21}, file)\n"
    "NAME = json.load(open('NAME.json'))",
    "from random import *\nNAME = {'goal': choice([21])}",
    "import asyncio\nNAME = await asyncio.sleep(0, {'goal': 21})",
    "try:\n    NAME = {'goal': int(input('Goal? '))}\nexcept Exception:\n    NAME = {'goal': 21}",
    "NAME = {'goal': 0}\nfor turn in range(210_000):\n    NAME['goal'] = turn // 10_000 + 1",
    "import threading\nNAME = {}\nfiller = threading.Thread(target=NAME.update, kwargs={'goal': 21})\n"
    "filler.start(); filler.join()",
    "NAME = {'goal': 21}\ndef forget(table=NAME): table.clear()\nforget()",
    "NAME = {'goal': 20}",
]  # fmt: skip
SCRATCH = [
    "print('testing', 1 + 1)",
    "choice = 'y'",
    "name = input('Your name? ')",
    "print(not_defined_yet)",
    "1 / 0",
    "this is not Python",
    "list = [1, 2]",
    "sum = 0",
    "check = True",
    "import sys\nsys.exit()",
    "import warnings\nwarnings.warn('careful')",
    "%who\n%pwd",
    "!echo hello",
    "len?",
    "%no_such_magic",
    "import time\ntime.sleep(0.01)",
    "EXERCISE = 3",
    "del EXERCISE",
    "print(EXERCISE)",
]
HIDDEN_BY = {"list": "list", "int": "sum", "bool": "check"}
"""The functions that SCRATCH hides, by the type of what it puts in their place."""


def varied_work(lesson, seed):
    chance, work = random.Random(f"{lesson} {seed}"), Work(lesson)
    for number, (name, function) in enumerate(assignment_of(lesson).exercises.items()):
        if chance.random() < 0.7:
            _set_up(work, name, function, f"TABLE_{number}", chance)
        if chance.random() < 0.25:
            draft = chance.choice([work[name]["source"], f"def {function}(*anything):\n    return 'a first try'"])
            _place(work, name, draft, chance)
        if chance.random() < 0.3:
            _place(work, name, chance.choice(SCRATCH).replace("EXERCISE", function), chance)
    return work


def _set_up(work, name, function, table, chance):
    guard = f"\\g<0>    if {table}['goal'] != 21:\n        raise ValueError('not set up')\n"
    work.write(name, re.sub(rf"def {function}\(.*\n", guard, work[name]["source"], count=1))
    _place(work, name, chance.choice(SETUPS).replace("NAME", table), chance)


def _place(work, name, code, chance):
    own_cell_only = code.startswith(("%%", ">>>", "In [", " ", "from __future__"))
    match chance.choice(["above", "above", "between", "between", "below", "first", "last"]):
        case "first" if not own_cell_only:
            work.write(name, f"{code}\n{work[name]['source']}")
        case "last" if not own_cell_only:
            work.append(name, code)
        case "between":
            work.add(code, before=f"test_{name}")
        case "below":
            work.add(code, after=f"test_{name}")
        case _:
            work.add(code, before=name)
