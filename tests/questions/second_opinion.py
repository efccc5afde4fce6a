"""Answers a question from nothing but the words and the code that a student is shown. It uses none of our code."""

import ast
import re
import sys
from contextlib import chdir, suppress
from copy import deepcopy
from tempfile import TemporaryDirectory

ORDINALS = {"second": 1, "third": 2, "fourth": 3}


class NobodyTypes(BaseException):
    pass


class Rerun:
    """Runs the shown call, and watches one line of the outermost call. `imported` is what the notebook imports."""

    def __init__(self, shown, imported, line=0, part="", is_skipped=False):
        self.visits, self.frame, self.result = [], None, None
        typed = iter(re.findall("`(.*?)`", shown.circumstances.partition("types")[2]))

        def read(prompt=""):
            for reply in typed:
                return reply
            raise NobodyTypes

        self.names = imported | {"input": read, "print": lambda *_, **__: None, "_watch": self.watch}
        rows = {int(row[:3]): row[5:] for row in shown.code.split("\n")}
        tree = ast.parse("\n".join(rows.get(number, "") for number in range(1, max(rows) + 1)))
        function = Probes(line, part, is_skipped).visit(tree).body[0]
        function.body.insert(0, ast.parse("_watch('entered')").body[0])
        exec(shown.elsewhere.replace("<random.Random object>", "random.Random()"), self.names)
        exec(compile(ast.fix_missing_locations(tree), "shown", "exec"), self.names)
        *setup, call = shown.call.split("\n")
        exec("\n".join(setup), self.names)
        with TemporaryDirectory() as folder, chdir(folder), suppress(NobodyTypes):
            self.result = eval(call, self.names)

    def watch(self, event, value=None):
        frame = sys._getframe(1)
        self.frame = self.frame or frame
        if frame is self.frame and event == "begun":
            self.visits.append({})
        elif frame is self.frame and event == "part":
            self.visits[-1]["part"] = deepcopy(value)
        elif frame is self.frame and event == "ended":
            callers = {name: it for name, it in self.names.items() if name.startswith("my_")}
            variables = callers | dict(frame.f_locals)
            self.visits[-1] |= deepcopy({name: it for name, it in variables.items() if is_data(it)})
        return value


def is_data(value):
    return isinstance(value, list | dict | tuple | str | int | float | None)


class Probes(ast.NodeTransformer):
    def __init__(self, line, part, is_skipped):
        self.line, self.part, self.is_skipped = line, part, is_skipped

    def visit(self, node):
        is_the_part = isinstance(node, ast.expr) and node.lineno >= self.line and ast.unparse(node) == self.part
        if is_the_part and getattr(node, "is_watched", False) and not isinstance(getattr(node, "ctx", 0), ast.Store):
            return ast.parse(f"_watch('part', ({self.part}))").body[0].value
        if not isinstance(node, ast.stmt) or node.lineno != self.line:
            return self.generic_visit(node)
        if self.is_skipped:
            return ast.If(ast.Constant(False), [node], [])
        for each in ast.walk(getattr(node, "test", None) or getattr(node, "iter", node)):
            each.is_watched = True
        self.generic_visit(node)
        begun, ended = ast.parse("_watch('begun'); _watch('ended')").body
        if isinstance(node, ast.While):
            node.test = ast.BoolOp(ast.Or(), [begun.value, node.test])
            return node
        return [begun, node, ended]


def answer_to(words, shown, imported):
    line = int(found[1]) if (found := re.search(r"(?:after|When|repeats|skipped) line (\d+)", words)) else 0
    quoted = re.findall("`(.*?)`", words)
    rerun = Rerun(shown, imported, line, quoted[0] if words.startswith("When") else "", "skipped" in words)
    if "How often" in words:
        return repr(len(rerun.visits))
    if "the call return" in words or "after the call" in words:
        value = rerun.names[quoted[0]] if quoted else rerun.result
        return repr(len(value) if "How many" in words else value)
    visit = rerun.visits[next((at for word, at in ORDINALS.items() if f"the {word} time" in words), 0)]
    if words.startswith("When"):
        return repr(visit["part"])
    if words.startswith("Which other names"):
        return ", ".join(name for name in quoted[1:] if visit[name] is visit[quoted[0]]) or "none"
    return repr(eval(quoted[0], {}, visit))
