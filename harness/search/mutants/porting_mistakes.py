"""Mutate Python source with the mistakes that rewrites typically make."""

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations

Change = tuple[ast.AST, str, str]  # the node, its new text, and a title
_FARTHEST = 5  # checks between two that change places
_LENIENT = {
    "lstrip('0')": "padded with zeros",
    "lstrip('+')": "with a plus",
    "replace('_', '')": "with underscores",
}
_STRICTNESS = ("parse_constant", "parse_int", "parse_float", "allow_nan", "strict", "validate")
_UNACCENTED = "__import__('unicodedata').normalize('NFD', str({})).encode('ascii', 'ignore')"
_LOOSELY = {"compared as numbers": "str({}).lstrip('0')", "compared without accents": _UNACCENTED}


def is_check(node: ast.AST) -> bool:
    if not isinstance(node, ast.If) or node.orelse:
        return False
    last = node.body[-1]
    aborts = isinstance(last, ast.Expr) and ast.unparse(last).startswith(("abort(", "flask.abort("))
    return aborts or isinstance(last, ast.Raise | ast.Return | ast.If)


def _names(node: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def refusers(tree: ast.AST) -> set[str]:
    """Return the names of the functions that may raise."""
    functions = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef))
    own = {f.name for f in functions if any(isinstance(n, ast.Raise) for n in ast.walk(f))}
    imports = (n for n in ast.walk(tree) if isinstance(n, ast.ImportFrom))
    return own | {alias.name for each in imports for alias in each.names if alias.name.islower()}


def _may_refuse(node: ast.stmt, functions: set[str]) -> bool:
    calls = (n.func for n in ast.walk(node) if isinstance(n, ast.Call))
    called = {getattr(func, "attr", getattr(func, "id", "")) for func in calls}
    return is_check(node) or (isinstance(node, ast.Assign) and not called.isdisjoint(functions))


def reorderings(body: Sequence[ast.stmt], functions: set[str]) -> Iterator[list[int]]:
    """Yield orders that put a later check, with its assignments, before an earlier one."""
    checks = [at for at, node in enumerate(body) if _may_refuse(node, functions)]
    for (a, first), (b, last) in combinations(enumerate(checks), 2):
        moved, needed = [last], _names(body[last], ast.Load)
        for at in range(last - 1, first - 1, -1):
            if not needed.isdisjoint(_names(body[at], ast.Store)):
                moved.insert(0, at)
                needed |= _names(body[at], ast.Load)
        if first not in moved and b - a <= _FARTHEST:
            yield moved + [at for at in range(first, last) if at not in moved]


def counters(tree: ast.AST) -> list[ast.Attribute]:
    """Return the attributes that something adds 1 to."""
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Add):
            left, _, right = ast.iter_child_nodes(node)
            if isinstance(left, ast.Attribute) and ast.unparse(right) == "1":
                found.append(left)
    return found


def slips(node: ast.AST, counted: Sequence[ast.Attribute]) -> Iterator[Change]:
    if isinstance(node, ast.Call):
        yield from _in_call(node, list(dict.fromkeys(each.attr for each in counted)))
    elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
        sides, sign = [node.left, *node.comparators], "==" if type(node.ops[0]) is ast.Eq else "!="
        are_values = all(isinstance(side, ast.Name | ast.Attribute | ast.Call) for side in sides)
        if len(sides) == 2 and are_values:
            for title, form in _LOOSELY.items():
                yield node, f" {sign} ".join(form.format(ast.unparse(s)) for s in sides), title
    elif isinstance(node, ast.Assign | ast.AugAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if isinstance(target, ast.Attribute):
            for name in _counters_of(target, counted):
                cleared = f"{ast.unparse(target.value)}.{name} = 0"
                yield node, f"{ast.unparse(node)}; {cleared}", f"this also clears {name}"


def _counters_of(target: ast.Attribute, counted: Sequence[ast.Attribute]) -> list[str]:
    """Return the other counters that the attribute's owner may have."""
    is_own = ast.unparse(target.value) == "self"
    names = (each.attr for each in counted if not is_own or ast.unparse(each.value) == "self")
    return [name for name in dict.fromkeys(names) if name != target.attr]


def _in_call(node: ast.Call, counted: Sequence[str]) -> Iterator[Change]:
    name = node.func.attr if isinstance(node.func, ast.Attribute) else ast.unparse(node.func)
    call, given = ast.unparse(node), [keyword.arg for keyword in node.keywords]
    if name == "fullmatch" and node.args:
        text = ast.unparse(node.args[-1])
        for method, how in _LENIENT.items():
            yield node.args[-1], f"({text}).{method}", f"a number {how} is taken, as int() does"
    if name in ("lower", "upper") and isinstance(node.func, ast.Attribute):
        subject = ast.unparse(node.func.value)
        yield node, f"({subject}).encode().{name}().decode()", "only ASCII changes its case"
    if name == "decode" and node.args and ast.unparse(node.args[0]).lower() == "'utf-8'":
        yield node.args[0], "'utf-8-sig'", "a byte-order mark is taken"
    for keyword in (each for each in node.keywords if each.arg in _STRICTNESS):
        rest = ast.Call(node.func, node.args, [k for k in node.keywords if k is not keyword])
        yield node, ast.unparse(rest), f"the library's own {keyword.arg}"
    if name in ("_replace", "replace", "update") and given:
        for counter in (each for each in counted if each not in given):
            yield node, f"{call[:-1]}, {counter}=0)", f"this also clears {counter}"
    if name in ("sorted", "min", "max") and len(node.args) == 1:
        items = ast.unparse(node.args[0])
        if "key" in given:
            yield node.args[0], f"list({items})[::-1]", "a tie goes to the last"
        elif isinstance(getattr(node.args[0], "elt", None), ast.Tuple) and not given:
            for step, which in ((1, "first"), (-1, "last")):
                text = f"{name}(list({items})[::{step}], key=lambda each: each[0])"
                yield node, text, f"a tie goes to the {which}"
