"""Render summary.md. Recorded text stands only in code spans and fences, where it is inert."""

import re
from collections.abc import Iterator

from harness.model.visible import code
from harness.report import sentences, shadow, terminal
from harness.report.data import Report, sides

LIMIT = 65_536  # of a GitHub comment
_IN_FULL, _ROUTES = 10, 60


def fenced(lines: list[str], language: str = "text") -> str:
    text = "\n".join(lines)
    fence = "`" * max([2, *map(len, re.findall(r"`+", text))]) + "`"
    return f"{fence}{language}\n{text}\n{fence}"


def _blocks(report: Report) -> Iterator[str]:
    yield f"## {'✅' if report['passed'] else '❌'} {sentences.headline(report)}"
    context = [f"**{sentences.parity(report)}.**"]
    context += [f"Commit {code(report['commit'])}."] if report["commit"] else []
    context += [f"Ran {code(replica[:200])}." for replica in report["replicas"][:5]]
    yield " ".join(context)
    stale = filter(None, [sentences.stale_line(report)])
    if remarks := [*report["problems"], *report["notes"], *stale]:
        yield fenced([remark[:1000] for remark in remarks[:20]])
    if "shadow" in report:
        yield fenced(shadow.table(report["shadow"], _ROUTES))
    for error, cassettes in sentences.errors(report)[:_IN_FULL]:
        yield f"### {sentences.count(len(cassettes), 'scenario')} not run to the end"
        step = [f"step {error['step']}: {error['request']}"] if "request" in error else []
        rerun = [f"rerun: {error['rerun']}"] if error.get("rerun") else []
        log = error["log"].splitlines()[-10:]
        yield fenced([cassettes[0], *step, error["message"], *log, *rerun])
    if report["suites"]:
        yield sentences.suites_line(report) + "."
    if findings := [f"{s['name']}: {text}" for s in report["suites"] for text in s["findings"]]:
        yield fenced([finding[:400] for finding in findings[:_IN_FULL]])
    if allowances := report["allowances"]:
        total = sum(allowance["let_through"] for allowance in allowances.values())
        rules = [
            f"{code(label[:80])} "
            + (f"{a['let_through']:,}" if a["matched"] else "matched nothing")
            for label, a in list(allowances.items())[:30]
        ]
        yield f"Rules let {sentences.count(total, 'value')} through: {', '.join(rules)}."
    if strength := report.get("strength"):
        yield f"The cassettes rule out {strength['ruled_out']} of {strength['rivals']} rivals."
    if gaps := report["guards"]["gaps"] if "guards" in report else []:
        yield fenced([sentences.gap_line(gap) for gap in gaps[:_ROUTES]])
    for title in report["fixed"][:30]:
        yield f"- **fixed**: {title}"
    for number, cause in enumerate(report["causes"], 1):
        example = report["examples"][cause["keys"][0]]
        label = f"**{cause['label']}**: " if cause["label"] else ""
        block = [f"### {number}. {label}{cause['title']}"]
        block += [f"- and {title}" for title in cause["also"][:5]]
        block += [example["hint"]] if example.get("hint") else []
        place, name = code(sentences.place(example)), code(cause["id"])
        block += [f"On {sentences.routes_line(cause)}."] if cause.get("routes") else []
        block.append(f"{sentences.extent(cause)}. Shortest: {place}. Id {name}.")
        if number <= _IN_FULL and example["view"]:
            shown = terminal.evidence(example["view"], example.get("card"), sides(report["kind"]))
            shown.append(f"rerun    {example['rerun']}")
            if "accept" in report:
                shown.append(f"accept   {sentences.accept_command(report, cause)}")
            block.append(fenced(shown, "diff"))
        yield "\n\n".join(block)
    if report["consequences"]:
        yield "### Seen only after an earlier divergence, so they may follow from it"
    for cause in report["consequences"]:
        yield f"- {cause['title']} ({cause['count']:,})"
    if unseen := report.get("unseen"):
        yield f"### {sentences.unseen_line(unseen)}\n\n{fenced(unseen[:_ROUTES])}"
    routes = report["stats"].get("by_route", {})
    if rows := [
        f"{route['matched']:>7,} {route['failed']:>7,} {route['not_checked']:>12,}  {name}"
        for name, route in routes.items()
        if not sentences.is_done(route)
    ]:
        more = [f"and {len(rows) - _ROUTES:,} more"] if len(rows) > _ROUTES else []
        table = ["  match  differ  not checked  route", *rows[:_ROUTES], *more]
        yield f"### Routes that are not done\n\n{fenced(table)}"


def render(report: Report) -> str:
    kept, room = [], LIMIT - 200
    for block in _blocks(report):
        room -= len(block.encode()) + 2
        if room < 0:
            kept.append("The rest does not fit a comment: see `index.html` and `report.json`.")
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"
