"""Render results as plain text, for the terminal."""

from harness.model.results import Card, Mismatch, Piece, Result, Row, View
from harness.report import sentences
from harness.report.data import Cause, Report, sides

_IN_FULL, _LISTED, _CAUSES = 3, 5, 20
_LOG_START, _LOG_END = 5, 10  # lines
_BEFORE, _AFTER = 44, 60
_SCATTERED = 3  # marks in one answer: the first may not be the difference in the title


def _excerpt(pieces: list[Piece]) -> tuple[str, str]:
    """Return the text around the first mark, and carets to go beneath it."""
    first = next((index for index, (_, marked) in enumerate(pieces) if marked), len(pieces))
    before = "".join(text for text, _ in pieces[:first])
    after = "".join(text for text, _ in pieces[first:])
    before = before if len(before) <= _BEFORE else "…" + before[-_BEFORE:]
    carets = "^" * min(max(len(pieces[first][0]), 1), _AFTER) if after else "^"
    return before + after[:_AFTER] + "…" * (len(after) > _AFTER), " " * len(before) + carets


def answers(view: View, names: tuple[str, str]) -> list[str]:
    lines = [f"{view.get('about', 'request'):8} {view['request']}"]
    window, carets = view["windows"][0], ""
    for name, side, pieces in (
        (names[0], view["oracle"], window["oracle"]),
        (names[1], view["replica"], window["replica"]),
    ):
        text, carets = _excerpt(pieces)
        empty = "(nothing)" if "about" in view else "(no body)"
        lines.append(f"{name:8} {side['status'] or '':3} {text or empty}")
    if view["offset"] is not None:
        lines.append(f"{'':13}{carets} first difference at byte offset {view['offset']}")
    if view["adjusted"]:
        lines.append("(values that a rule lets through are shown as the replica's on both sides)")
    return lines


def diff_lines(rows: list[Row]) -> list[str]:
    """Render a diff's rows, with carets beneath what is marked in the replica's line."""
    lines = []
    for sign, pieces in rows:
        lines.append(f"{sign} {''.join(text for text, _ in pieces)}".rstrip())
        carets = "".join((" ", "^")[marked] * len(text) for text, marked in pieces).rstrip()
        lines += [f"  {carets}"] if carets and sign == "+" else []
    return lines


def evidence(view: View, card: Card | None, names: tuple[str, str]) -> list[str]:
    """Render one difference. A one-line answer that has no other is shown whole."""
    names = names[0], view.get("side", names[1])
    kind, keys = view["details"][0]["kind"], {each["key"] for each in view["details"]}
    is_scattered = sum(marked for _, marked in view["windows"][0]["replica"]) >= _SCATTERED
    is_alone = kind == "status" or (len(keys) == 1 and (kind == "format" or not is_scattered))
    is_header = kind == "header" and view["offset"] is None
    client_s = [f"request  {view['caused_by']}"] if "caused_by" in view else []
    if not card or not card["rows"] or (is_alone and not view.get("lines") and not is_header):
        return [*client_s, *answers(view, names)]
    request = f"{view.get('about', 'request'):8} {view['request']}  (- {names[0]}, + {names[1]})"
    return [*client_s, request, *diff_lines(card["rows"])]


def log_lines(log: str) -> list[str]:
    """Render both ends of a step's log."""
    lines = log.split("\n")
    if len(lines) > _LOG_START + _LOG_END + 1:
        lines[_LOG_START:-_LOG_END] = ["… `harness show` has more"]
    return [f"{'' if at else 'log':8} | {line}" for at, line in enumerate(lines)]


def _step(mismatch: Mismatch, steps: int) -> str:
    row = f" (row {mismatch['row']})" if mismatch["row"] else ""
    after = f" [may follow from step {mismatch['after']}]" if mismatch["after"] else ""
    return f"step {mismatch['step']} of {steps}{row}{after}: {mismatch['differences'][0]['title']}"


def _harm(mismatch: Mismatch) -> int:
    return mismatch["differences"][0].get("harm", 0)


def failure(result: Result) -> str:
    lines, logs = [f"cassette {result['name']}"], set[str]()
    full = [mismatch for mismatch in result["mismatches"] if "view" in mismatch]
    full = sorted((each for each in full if not each["tainted"]), key=_harm)[:_IN_FULL]
    for mismatch in full:
        view = mismatch["view"]
        lines.append(_step(mismatch, result["recorded"]))
        first, *others = mismatch["differences"]
        lines += [f"  {line}" for line in evidence(view, first.get("card"), sides("gate"))]
        lines += [f"  hint     {first['hint']}"] if first.get("hint") else []
        lines += [f"  and {other['title']}" for other in others[:_LISTED]]
        lines += [f"  and {len(others) - _LISTED:,} more"] if len(others) > _LISTED else []
        if paths := [detail["path"] for detail in view["details"] if "path" in detail]:
            lines.append(f"  at       {', '.join(paths[:_LISTED])}")
        if view.get("log") and view["log"] not in logs:
            logs.add(view["log"])
            lines += [f"  {line}" for line in log_lines(view["log"])]
    rest = [each for each in result["mismatches"] if not any(each is shown for shown in full)]
    lines += [_step(mismatch, result["recorded"]) for mismatch in rest[:_LISTED]]
    if len(rest) > _LISTED:
        lines.append(f"and {len(rest) - _LISTED:,} more")
    if error := result["error"]:
        if "request" in error:
            lines.append(f"step {error['step']} of {result['recorded']}: {error['request']}")
        lines.append(f"ERROR ({error['kind']}): {error['message']}")
        lines += ["  The end of its log:"] if error["log"] else []
        lines += [f"  | {line}" for line in error["log"].splitlines()]
    return "\n".join([*lines, f"rerun: {result['rerun']}"])


def cause_lines(number: int, cause: Cause, report: Report, *, example: bool) -> list[str]:
    shown = report["examples"][cause["keys"][0]]
    label = f"[{cause['label']}] " if cause["label"] else ""
    lines = [f"and {title}" for title in cause["also"][:_LISTED]]
    lines += [shown["hint"]] if shown.get("hint") else []
    lines += [f"{sentences.extent(cause)}; id {cause['id']}", f"shortest: {sentences.place(shown)}"]
    if example and shown["view"]:
        proof = evidence(shown["view"], shown.get("card"), sides(report["kind"]))
        lines += [f"  {line}" for line in proof]
    return [f"{number:2}. {label}{cause['title']}", *(f"    {line}" for line in lines)]


def summary(
    report: Report, *, examples: bool = False, verbose: bool = False, is_whole: bool = True
) -> list[str]:
    """Return the closing lines. Unless the run `is_whole`, an idle rule says nothing."""
    lines = sentences.rule_lines(report, in_full=verbose or report["kind"] != "gate")
    if is_whole and (idle := sentences.idle_rules(report)):
        named = sentences.first_of(idle, len(idle) if verbose else _LISTED)
        lines.append(f"Rules that matched nothing: {named}")
    if report["suites"]:
        lines.append(sentences.suites_line(report))
    for number, cause in enumerate(report["causes"][:_CAUSES], 1):
        lines += cause_lines(number, cause, report, example=examples)
    if len(report["causes"]) > _CAUSES:
        lines.append(f"    and {len(report['causes']) - _CAUSES:,} more in the report")
    if report["consequences"]:
        kinds = sentences.count(len(report["consequences"]), "other difference")
        lines.append(f"{kinds} came only after one of these, and may follow from it.")
    lines += [f"[fixed] {title}" for title in report["fixed"][:_CAUSES]]
    for error, cassettes in sentences.errors(report)[:_CAUSES]:
        scenarios = sentences.count(len(cassettes), "scenario")
        lines.append(f"{scenarios} not run to the end: {error['message']}")
    if report["causes"] and "accept" in report:
        show = report["accept"].replace("accept", "show", 1)
        lines.append(f"To see one whole: {show} ID")
        lines.append(f"If one is intended: {report['accept']} --cause ID --reason TEXT")
    lines += filter(None, [sentences.stale_line(report)])
    if unseen := report.get("unseen"):
        lines.append(f"{sentences.unseen_line(unseen)}:")
        lines += [f"    {line}" for line in unseen[:_CAUSES]]
    lines += report["notes"] + report["problems"]
    return [*lines, f"{sentences.headline(report)}. {sentences.parity(report)}."]
