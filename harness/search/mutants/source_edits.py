"""Make mutants of a Python source, each with one small edit."""

import ast
import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from harness.search.mutants import porting_mistakes as mistakes
from harness.search.mutants.porting_mistakes import Change, is_check, reorderings, slips

_SWAPS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_NORMALISERS = {"strip", "lstrip", "rstrip", "lower", "upper", "casefold", "title", "translate"}
_LOOSER = (
    (r"\[1-9\]", "[0-9]"),
    (r"\[0-9\]", r"\\d"),
    (r"\{(\d+),\d+\}", r"{\1,}"),
    (r"\{(\d+)\}", r"{\1,}"),
    (r"(?<=[\]dw])\+", "*"),
    (r"\[a-z", "[A-Za-z"),
    (r"\$$", ""),
)


@dataclass(frozen=True)
class Mutant:
    file: str
    title: str
    start: int  # byte offsets into the source
    end: int
    text: bytes
    line: int
    lines: tuple[int, ...]  # it can act only where one of these runs
    hints: tuple[int | str, ...] = ()

    def apply(self, source: bytes) -> bytes:
        return source[: self.start] + self.text + source[self.end :]

    def touches(self, other: "Mutant") -> bool:
        overlaps = self.start <= other.end and other.start <= self.end
        return self.file == other.file and (overlaps or self.line == other.line)

    def diff(self, source: bytes) -> str:
        before = source.decode(errors="replace").splitlines()
        after = self.apply(source).decode(errors="replace").splitlines()
        changed = list(difflib.unified_diff(before, after, lineterm="", n=0))[2:]
        return "\n".join(line for line in changed if not line.startswith("@@"))


def by_hand(file: str, source: bytes, title: str, old: str, new: str) -> Mutant | None:
    """Return the user's own mutant, or None unless `old` stands in the source exactly once."""
    if source.count(old.encode()) != 1:
        return None
    start = source.index(old.encode())
    line = source.count(b"\n", 0, start) + 1
    lines = range(line, line + old.count("\n") + 1)
    hints = tuple(int(number) for number in re.findall(r"\b\d{1,12}\b", new))
    hints += tuple(found[1] for found in re.findall(r"""(["'])(.{1,40}?)\1""", new))
    starts = tuple(sorted({first for n, first in statement_lines(source).items() if n in lines}))
    return Mutant(file, title, start, start + len(old.encode()), new.encode(), line, starts, hints)


def statement_lines(source: bytes) -> dict[int, int]:
    """Map each line of code to the first line of the innermost statement that holds it."""
    owner: dict[int, int] = {}
    for node in ast.walk(ast.parse(source)):  # outer statements come first
        if isinstance(node, ast.stmt):
            first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))])
            owner |= dict.fromkeys(range(first, (node.end_lineno or first) + 1), node.lineno)
    return owner


def runnable_lines(source: bytes) -> set[int]:
    statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt))
    return {s.lineno for s in statements if not (_is_inert(s) or isinstance(s, ast.Try))}


def _is_inert(node: ast.AST) -> bool:
    if isinstance(node, ast.AnnAssign):
        return node.value is None
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Global | ast.Nonlocal)


def constants(source: bytes) -> list[int | str]:
    """Return the numbers and short words of a source, which its rules turn on."""
    found: dict[int | str, None] = {}
    for node in _code(ast.parse(source)):
        value = node.value if isinstance(node, ast.Constant) else None
        if type(value) is int or (isinstance(value, str) and re.fullmatch(r"[\w/.-]{1,24}", value)):
            found[value] = None
    return list(found)


def _code(node: ast.AST) -> Iterator[ast.AST]:
    """Yield every node that matters: no annotations, docstrings, imports or logging."""
    value = node.value if isinstance(node, ast.Expr) else None
    called = ast.unparse(value.func) if isinstance(value, ast.Call) else ""
    if _is_inert(node) or re.search(r"(?:^|\.)(?:log|logger|logging|print)(?:\.|$)", called):
        return
    if isinstance(node, ast.If) and re.search("__name__|TYPE_CHECKING", ast.unparse(node.test)):
        return
    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
        return
    yield node
    if isinstance(node, ast.JoinedStr):  # before Python 3.12, its parts have no true positions
        return
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in ("annotation", "returns"):
                yield from _code(child)


def rivals_of(file: str, source: bytes) -> list[Mutant]:
    tree, owner = ast.parse(source), statement_lines(source)
    offsets = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def span(node: ast.AST) -> tuple[int, int]:
        at = vars(node)
        start = offsets[at["lineno"] - 1] + at["col_offset"]
        return start, offsets[at["end_lineno"] - 1] + at["end_col_offset"]

    found: dict[bytes, Mutant] = {}

    def add(first: ast.AST, last: ast.AST, text: bytes, title: str) -> None:
        line = vars(first)["lineno"]
        values = (each.value for each in ast.walk(first) if isinstance(each, ast.Constant))
        hints = tuple(value for value in values if type(value) is int)
        new = Mutant(file, title, span(first)[0], span(last)[1], text, line, (owner[line],), hints)
        if (changed := new.apply(source)) != source:
            found.setdefault(changed, new)

    counted, functions = mistakes.counters(tree), mistakes.refusers(tree)
    for node in _code(tree):
        changes = (*_expression_changes(node), *_statement_changes(node), *slips(node, counted))
        for target, text, title in changes:
            add(target, target, text.encode(), title)
        for body in (getattr(node, name, []) for name in ("body", "orelse")):
            is_block = isinstance(body, list) and not isinstance(node, ast.Module | ast.ClassDef)
            for order in reorderings(body, functions) if is_block else ():
                first, last = body[min(order)], body[max(order)]
                texts = (source[slice(*span(body[at]))] for at in order)
                glue = b"\n" + source[offsets[first.lineno - 1] : span(first)[0]]
                add(first, last, glue.join(texts), "two checks in the other order")
    return sorted(found.values(), key=lambda mutant: (mutant.line, mutant.start))


def _statement_changes(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.If | ast.IfExp):
        yield node.test, "False", "a check dropped"
        if not is_check(node):
            yield node.test, "True", "a condition that always holds"
    stores = isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name | ast.Tuple)
    if stores or isinstance(node, ast.Expr | ast.AugAssign | ast.Delete):
        yield node, "pass", "a statement dropped"


def _with(node: ast.AST, **changes: object) -> str:
    return ast.unparse(type(node)(**(dict(ast.iter_fields(node)) | changes)))


def _expression_changes(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.Constant):
        yield from _constant_changes(node)
    elif isinstance(node, ast.Compare):
        for index, operator in enumerate(node.ops):
            for other in _SWAPS.get(type(operator), []):
                operators = [*node.ops[:index], other(), *node.ops[index + 1 :]]
                is_equality = other in (ast.Eq, ast.NotEq)
                title = "a comparison reversed" if is_equality else "a boundary moved"
                yield node, _with(node, ops=operators), title
        yield from _normalised(node)
    elif isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        for other in _SWAPS.get(type(node.op), []):
            text = _with(node, op=other())
            yield node, text if isinstance(node, ast.AugAssign) else f"({text})", "another operator"
        for value in node.values if isinstance(node, ast.BoolOp) else ():
            rest = [other for other in getattr(node, "values", []) if other is not value]
            yield node, f"({_with(node, values=rest)})", "part of a condition dropped"
    elif isinstance(node, ast.Call):
        yield from _call_changes(node)


def _constant_changes(node: ast.Constant) -> Iterator[Change]:
    value = node.value
    if isinstance(value, bool):
        yield node, repr(not value), "a flag flipped"
    elif isinstance(value, int | float):
        for other in (value + 1, value - 1):
            yield node, repr(other) if other >= 0 else f"({other})", f"{value} made {other}"
    elif isinstance(value, str) and value:
        yield node, repr(value + "x"), "another text"


def _normalised(node: ast.Compare) -> Iterator[Change]:
    sides = [node.left, *node.comparators]
    is_no_text = any(isinstance(s, ast.Constant) and not isinstance(s.value, str) for s in sides)
    is_test = isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn)
    if len(sides) != 2 or is_no_text or not is_test:
        return
    for method in ("lower", "strip"):
        left, right = (ast.parse(f"({ast.unparse(s)}).{method}()", mode="eval").body for s in sides)
        if isinstance(node.ops[0], ast.Eq | ast.NotEq):
            yield node, _with(node, left=left, comparators=[right]), f"compared after {method}()"
        elif isinstance(node.left, ast.Name | ast.Attribute | ast.Subscript):
            yield node, _with(node, left=left), f"looked up after {method}()"


def _call_changes(node: ast.Call) -> Iterator[Change]:
    name = node.func.attr if isinstance(node.func, ast.Attribute) else ast.unparse(node.func)
    if isinstance(node.func, ast.Attribute):
        subject = ast.unparse(node.func.value)
        if name in _NORMALISERS:
            yield node, f"({subject})", f"{name}() dropped"
        if name == "translate":
            yield node, f"({subject}).upper()", "Unicode's upper case instead"
        if name == "fullmatch":
            yield node.func, f"{subject}.match", "a pattern that need only match the start"
            for text in node.args[-1:]:
                yield text, f"({ast.unparse(text)}).strip()", "matched after strip()"
    if name in ("abs", "round") and node.args:
        yield node, f"({ast.unparse(node.args[0])})", f"{name}() dropped"
    if name in ("min", "max") and isinstance(node.func, ast.Name):
        yield node.func, "max" if name == "min" else "min", "the other extreme"
    for keyword in node.keywords if name in ("_replace", "replace", "update") else ():
        others = [each for each in node.keywords if each is not keyword]
        yield node, _with(node, keywords=others), f"{keyword.arg} left as it was"
    takes_pattern = node.args and name in ("compile", "match", "fullmatch", "search")
    first = node.args[0] if takes_pattern else None
    if isinstance(first, ast.Constant) and isinstance(first.value, str):
        patterns = [re.sub(old, new, first.value) for old, new in _LOOSER]
        for by in (1, -1):
            pieces = re.split(r"(?<=[{,])(\d+)(?=\})", first.value)
            pieces[1::2] = [str(int(bound) + by) for bound in pieces[1::2]]
            patterns.append("".join(pieces))
        for pattern in patterns:
            if pattern != first.value:
                yield first, repr(pattern), "another pattern"
