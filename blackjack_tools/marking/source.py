"""Reads a code cell as top-level statements, with the names that each one uses and changes. Nothing is run."""

import ast
import re
import symtable
import textwrap
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

MAX_CELL_CHARACTERS = 100_000
MAX_MAGIC_LINES = 50
MAGIC = re.compile(r"(\s*)(?:%time +(?P<timed>.+)|[%!?].*|\w+ *= *[%!].*|[\w.]+\?+ *|(?:pip|conda) +install .*)")
CHANGE_AND_RETURN = {"pop", "popitem", "setdefault", "append", "extend", "update", "add"}
CHANGE_THEIR_ARGUMENT = {"shuffle", "setattr", "insort", "heappush"}
# A Dask worker has several threads, and neither Python 3.11's `ast.parse` nor `catch_warnings` is safe with them.
PARSING = threading.Lock()


@dataclass
class Effects:
    """What running some code does to names. The bodies of the functions that it defines do not count."""

    binds: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)  # bound to a function, a class or an import
    changes: set[str] = field(default_factory=set)  # name[key] = ..., name.append(...) or shuffle(name)
    calls: set[str] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    text: str
    reads: frozenset[str]
    """The global names that it mentions, in the bodies of its functions too."""
    effects: Effects

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)


def parse(source: str) -> tuple[str, ast.Module]:
    """The cell as plain Python, with `pass` for each of IPython's own lines. Raises SyntaxError."""
    if len(source) > MAX_CELL_CHARACTERS:
        raise SyntaxError(f"the cell is longer than {MAX_CELL_CHARACTERS:,} characters")
    lines = re.split(r"\r\n?|\n", textwrap.dedent(source) if source.lstrip("\n")[:1] in " \t" else source)
    for _ in range(MAX_MAGIC_LINES):
        try:
            with PARSING, warnings.catch_warnings(action="ignore"):
                return "\n".join(lines), ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (magic := MAGIC.fullmatch(lines[at])):
                raise
            lines[at] = magic[1] + (magic["timed"] or "pass")
        except (ValueError, RecursionError, MemoryError):
            break
    raise SyntaxError("Python cannot read this cell")


def syntax_error(source: str) -> SyntaxError | None:
    try:
        parse(source)
    except SyntaxError as error:
        return error
    return None


@lru_cache(maxsize=256)
def statements(source: str) -> tuple[Statement, ...]:
    """Its top-level statements. Empty if the cell has a syntax error, as Jupyter then runs none."""
    try:
        plain, tree = parse(source)
    except SyntaxError:
        return ()
    lines = plain.encode("utf-8").split(b"\n")
    found = []
    for node in tree.body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        own = lines[first - 1 : node.end_lineno]
        if not (rest := own[-1][node.end_col_offset :].strip()).startswith(b"#") and rest:
            own[-1] = own[-1][: node.end_col_offset]
        text = b"\n".join(own)[node.col_offset :].decode("utf-8")
        found.append(Statement(node, text, frozenset(_globals_in(text)), effects_of([node])))
    return tuple(found)


def _globals_in(text: str) -> Iterator[str]:
    with suppress(SyntaxError, RecursionError, MemoryError), PARSING, warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(text, "<cell>", "exec")]
        for table in tables:
            tables += table.get_children()
            for name in table.get_symbols():
                # A class body may read a global and then give its own attribute the same name.
                outside = name.is_global() or table.get_type() == "class"
                if outside and (name.is_referenced() or (table is not tables[0] and name.is_declared_global())):
                    yield name.get_name()


def globals_needed_by(code: Sequence[Statement]) -> set[str]:
    """The global names that it reads, apart from those that its functions set with `global`."""
    own = [node.names for each in code for node in ast.walk(each.node) if isinstance(node, ast.Global)]
    return {name for each in code for name in each.reads}.difference(*own)


def libraries_of(sources: Iterable[str]) -> list[str]:
    """What these cells import, each as `module` or `module:name`."""
    found = set()
    for node in (node for source in sources for each in statements(source) for node in ast.walk(each.node)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            found |= {f"{node.module}:{alias.name}" for alias in node.names}
    return sorted(found)


def package_of(library: str) -> str:
    """The outermost name in one of `libraries_of`."""
    return re.split("[.:]", library)[0]


def python_in(files: Iterable[tuple[object, bytes]]) -> list[str]:
    """The text of those that are modules, given each file's path and bytes."""
    return [data.decode("utf-8-sig", "replace") for path, data in files if str(path).endswith(".py")]


def libraries_to_load(sources: Iterable[str], beside: Iterable[str]) -> tuple[str, ...]:
    """What these cells import, apart from the files beside them."""
    own = {path.partition("/")[0].removesuffix(".py") for path in beside}
    return tuple(module for module in libraries_of(sources) if package_of(module) not in own)


def effects_of(body: Iterable[ast.AST]) -> Effects:
    effects, waiting = Effects(), list(body)
    for node in waiting:
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                effects.defines.add(name)
                continue
            case ast.comprehension():
                waiting += [node.iter, *node.ifs]
                continue
            case ast.Lambda():
                continue
            case ast.alias():
                effects.defines.add(bound_by(node))
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda()):
                effects.defines.add(name)
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                effects.binds.add(name)
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                effects.changes |= roots([node])
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                effects.changes |= roots([method])
            case ast.Call(func=function):
                name = getattr(function, "id", None) or getattr(function, "attr", "")
                passed = roots([*node.args, *(keyword.value for keyword in node.keywords)])
                effects.changes |= passed if name in CHANGE_THEIR_ARGUMENT else set()
                if isinstance(function, ast.Name):
                    effects.calls.add(name)
                elif name in CHANGE_AND_RETURN:
                    effects.changes |= roots([function])
        waiting += ast.iter_child_nodes(node)
    effects.binds |= effects.defines
    return effects


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def roots(nodes: Iterable[ast.AST]) -> set[str]:
    """The variables that these expressions start from: `table` for `table[0].cards`."""
    found = set()
    for node in nodes:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            found.add(node.id)
    return found
