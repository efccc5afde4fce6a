"""A generated class with planted copies. Its honest students draw on one small stock of model-written answers."""

import builtins
import keyword
import random
import re
import textwrap
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.grading.records import Delivery, Grading
from blackjack_tools.grading.similarity.search import find_similar
from blackjack_tools.grading.work import Work as CountingWork
from blackjack_tools.lms import Person
from blackjack_tools.marking.assignment import grade_id_of, is_answer
from blackjack_tools.marking.result import Result
from tests.course import LESSON_OF, ROOT, SAMPLES, samples_in
from tests.marking.students import assignment_of

STOCK = [*SAMPLES, *samples_in(*sorted((ROOT / "benchmarks" / "fresh_answers").glob("*.txt")))]
DISGUISES = ["unchanged", "renamed", "reformatted", "renamed and reformatted", "partial"]
NAMES = ["total", "result", "cards", "my_hand", "x", "i", "temp", "score", "value", "item", "choice", "n", "current"]
NAMES += ["new_list", "res", "count2", "out", "data"]
# In these, (a|b|c) is a choice, and the first are the likeliest.
COMMENT = (
    "(|now |first |then |here we |next I |this will )(check|get|add|update|loop over|return|work out|keep track of|"
    "look at|set up|print|remember) (the|each|our|my|every) (card|hand|total|deck|points|result|value|answer|list)"
    "(|| again| for the player| at the end| before going on| so far| one by one| if needed| like in the example)"
)
PRINT = "print('(debug|here|test|checking|now at|got to|value is|so far)(|:| 1| 2|...| the loop| the end)')"
SENTENCES = [
    "(Lists are mutable|A list is mutable|Lists can be changed in place|In Python lists are passed by reference|"
    "The parameter is just another name for the list), (so|which means|and therefore|that is why) (the function|pop|"
    "deal_card|our code) (changes|modifies|edits|works on|takes a card from) (the original list|the same list|"
    "the real deck|the deck outside|what the caller has)(|| directly| without a return| and not a copy).",
    "(Using +|The plus sign|hand + [card]|Adding two lists|Writing it with =) (makes|creates|builds|gives you) "
    "(a new list|a copy|a brand new list|another object)(,| and| but) (the old one|the original|the hand outside|"
    "the first list) (stays the same|is not changed|never gets the card|does not know about it).",
    "(||I think |Basically |As far as I can tell )(the new list|that variable|the local name|the card|it) (is lost|"
    "disappears|gets thrown away|is forgotten) (when the function ends|afterwards|once we return|"
    "at the end of the call).",
]


@dataclass(frozen=True)
class Written:
    text: str
    is_wrong: bool = False


@cache
def master_of(lesson):
    cells = read_notebook(ROOT / "solutions" / lesson / f"{lesson}.ipynb")["cells"]
    return {grade_id_of(cell): cell["source"] for cell in cells if is_answer(cell)}


def unmarked(source):
    source = re.sub(r"=== BEGIN MARK SCHEME.*END MARK SCHEME ===", "", source, flags=re.DOTALL)
    return re.sub(r".*### \w+ SOLUTION\n?", "", source).rstrip()


def record_of(student, work, release=""):
    failure = Result(Verdict("", Status.FAILING, ""))
    results = {f"test_{name}": failure for name, answer in work.items() if answer.is_wrong}
    answers = {name: answer.text for name, answer in work.items()}
    grading = Grading(answers=answers, results=results, release=release)
    return CountingWork(Person(student), Delivery(Person(student)), grading=grading)


def renamed(code, chance, share=1.0, names=NAMES):
    bound = sorted(set(re.findall(r"(?m)(?:^ +|for )([a-z_]\w*)(?= = | in )", code)) - {*LESSON_OF, *dir(builtins)})
    free = [name for name in names if name not in re.findall(r"\w+", code) and not keyword.iskeyword(name)]
    new = {
        old: name for old, name in zip(bound, chance.sample(free, len(free)), strict=False) if chance.random() < share
    }
    return re.sub(r"""#.*|'.*?'|".*?"|\.?\w+""", lambda found: new.get(found[0], found[0]), code)


def reformatted(code):
    """It loses its comments too."""
    code = re.sub(r"(?m)(^| +)# .*", "", code).replace("    ", "  ").replace(" = ", "=").replace(", ", ",")
    return re.sub(r"'([^'\"\n]*)'", r'"\1"', code).replace(":\n", ":\n\n")


class GeneratedClass:
    """`planted` holds each pair that should be found, with its disguise. `related` also has a ring's other pairs."""

    def __init__(self, lesson, size, seed, copies=0, rings=(), masters=0):
        self.assignment, self.master, self.chance = assignment_of(lesson), master_of(lesson), random.Random(seed)
        self.stock = {name: self._stock(name) for name in self.assignment.exercises}
        ids = [f"s{number:04}" for number in range(size)]
        self.works = {student: self._honest() for student in ids}
        self.planted, self.related = {}, set()
        self.chance.shuffle(ids)
        for number, ring in enumerate([2] * copies + list(rings)):
            source, *copiers = [ids.pop() for _ in range(ring)]
            self.works[source] = self._honest(finishes=True)
            for at, copier in enumerate(copiers):
                disguise = self.planted[frozenset({source, copier})] = DISGUISES[(number + at) % len(DISGUISES)]
                self.works[copier] |= self._copied(self.works[source], disguise)
            self.related.update(map(frozenset, combinations([source, *copiers], 2)))
        for number in range(masters):
            copier, whole = ids.pop(), {name: Written(unmarked(text)) for name, text in self.master.items()}
            self.planted[frozenset({copier, None})] = "master"
            self.works[copier] = self._copied(whole, DISGUISES[number % 4])
        self.related.update(self.planted)
        self.records = [record_of(student, work) for student, work in self.works.items()]

    def flagged(self):
        similar = find_similar(self.assignment, self.master, self.records, {})
        return {frozenset({each.pair.student, each.pair.other}) for each in similar}

    def _stock(self, name):
        """The right answers with the shortest first, after the master's, and the wrong ones in any order."""
        samples = [sample for sample in STOCK if sample.exercise == name]
        right = sorted((unmarked(each.source) for each in samples if each.label.startswith("right")), key=len)
        wrong = [unmarked(each.source) for each in samples if not each.label.startswith("right")]
        return [unmarked(self.master[name]), *right], self.chance.sample(wrong, len(wrong))

    def _pick(self, choices):
        return self.chance.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])[0]

    def _say(self, pattern, slips):
        text = re.sub(r"\(([^()]*\|[^()]*)\)", lambda found: self._pick(found[1].split("|")), pattern)
        return re.sub(r"[a-z]{4,}", lambda word: self._slip(word[0]) if self.chance.random() < slips else word[0], text)

    def _slip(self, word):
        at = self.chance.randrange(1, len(word) - 1)
        one, two = word[at : at + 2]
        return word[:at] + self.chance.choice([two + one, two, one + one + two]) + word[at + 2 :]

    def _honest(self, finishes=False):
        chance, work = self.chance, {}
        skill, effort = chance.choice([1, 0.9, 0.8, 0.5]), 1 if finishes else chance.choice([1, 1, 1, 1, 0.7, 0])
        remarks, slips = chance.choice([0, 0.05, 0.15, 0.3]), chance.choice([0, 0, 0.03, 0.1])
        for name in self.master:
            if chance.random() >= effort:
                work[name] = Written(self.assignment.cells[name]["source"])
            elif name not in self.stock:
                work[name] = Written(" ".join(self._say(each, slips) for each in SENTENCES[: chance.choice([2, 3])]))
            else:
                is_wrong = chance.random() > skill
                code = self._pick(self.stock[name][is_wrong])
                code = renamed(code, chance, 1 if code.count("\n") > 12 else chance.choice([0, 0.5]))
                work[name] = Written(self._in_own_style(code, remarks, slips), is_wrong)
        return work

    def _in_own_style(self, code, remarks, slips):
        lines = []
        for line in code.splitlines():
            indent = re.match(" *", line)[0]
            if indent and self.chance.random() < remarks:
                lines.append(f"{indent}# {self._say(COMMENT, slips)}")
            if indent and not re.match(" *(el|except)", line) and self.chance.random() < 0.03:
                lines.append(indent + self._say(PRINT, slips))
            if self.chance.random() < 0.15:
                line = re.sub(r"if (\w+) == (\S+):", r"if \2 == \1:", line)
                line = re.sub(r"^( +)return (.* .*)", r"\1final = \2\n\1return final", line)
            lines.append(re.sub(r"(\w+) = \1 \+", r"\1 +=", line) if self.chance.random() < 0.5 else line)
        return "\n".join(lines)

    def _copied(self, work, disguise):
        names = list(work)
        if disguise == "partial":
            names = self.chance.sample(names, (len(names) + 1) // 2)
        copy = {}
        for name in names:
            text = work[name].text
            if name in self.stock and "renamed" in disguise:
                text = renamed(text, self.chance, names=[f"v{number}" for number in range(20)])
            if "reformatted" in disguise:
                text = reformatted(text) if name in self.stock else textwrap.fill(text, 50)
            copy[name] = Written(text, work[name].is_wrong)
        return copy
