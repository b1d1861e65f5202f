"""Render one cause with all that the report holds of it, as text."""

from collections.abc import Iterator

from harness.model.results import Message, View
from harness.report import sentences, terminal
from harness.report.data import Cause, Report, sides


def lines(report: Report, cause: Cause) -> Iterator[str]:
    example = report["examples"][cause["keys"][0]]
    yield from (cause["title"], *(f"and {title}" for title in cause["also"]))
    yield from filter(None, [example.get("hint")])
    yield f"{sentences.extent(cause)}; shown here: {sentences.place(example)}"
    first = example["step"] - len(example["trail"])
    steps = [f"{number}. {line}" for number, line in enumerate(example["trail"], first)]
    yield from _section("The steps before it", steps or ["none"] * (first == 1))
    if view := example["view"]:
        names = sides(report["kind"])
        yield from _section("The difference", terminal.evidence(view, example.get("card"), names))
        yield from _whole_step(view, (names[0], view.get("side", names[1])))
    else:
        yield "The report holds whole exchanges for its first causes only. Rerun this one."
    yield from _section("Rerun", [example["rerun"]] * bool(example["rerun"]))


def _whole_step(view: View, names: tuple[str, str]) -> Iterator[str]:
    if whole := view.get("whole"):
        yield from _section("The request", _text(whole[0]))
        name = f"{view['about']} {view['request']}" if "about" in view else "answer"
        yield from _both(name, whole[1], whole[2], names)
    for other in view.get("others", ()):
        if other["differs"]:
            yield from _both(other["name"], other["oracle"], other["replica"], names)
        else:
            yield from _section(f"The {other['name']}, which matches", _text(other["replica"]))
    yield from _section(f"The log of the {names[1]}", view.get("log", "").splitlines())


def _both(name: str, old: Message, new: Message, names: tuple[str, str]) -> Iterator[str]:
    yield from _section(f"The {name} ({names[0]})", _text(old))
    yield from _section(f"The {name} ({names[1]})", _text(new))


def _text(message: Message) -> list[str]:
    return message["text"].splitlines() or ["(nothing)"]


def _section(title: str, content: list[str]) -> Iterator[str]:
    if content:
        yield from ("", f"{title}:", *(f"    {line}".rstrip() for line in content))
