"""Write the reference's tables of flags from the real parsers. Run it as a module."""

import argparse
from types import SimpleNamespace

import pytest_oracle
from harness.cli.arguments import parser
from tests.support.project import ROOT

PAGE, MARK = ROOT / "docs/reference.md", "tests.support.reference -->\n"


def commands():
    return next(each for each in parser()._actions if each.dest == "command").choices


def gate_flags():
    own = argparse.ArgumentParser(add_help=False)
    group = SimpleNamespace(addoption=own.add_argument)
    pytest_oracle.pytest_addoption(SimpleNamespace(getgroup=lambda *_: group))
    return own._actions


def flags_of(command):
    return [each for each in command._actions if each.option_strings and each.dest != "help"]


def _row(flag, *more):
    value = flag.metavar or "|".join(flag.choices or ()) or flag.dest.upper() * (flag.nargs != 0)
    cells = f"`{f'{flag.option_strings[0]} {value}'.strip()}`", *more, flag.help or ""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def tables():
    lines = ["", "| Flag of `pytest` | Meaning |", "|-|-|", *map(_row, gate_flags())]
    lines += ["", "| Command | Purpose |", "|-|-|"]
    by_flag = {}
    for name, command in commands().items():
        given = [
            x.metavar + "..." * (x.nargs == "+") for x in command._actions if not x.option_strings
        ]
        lines.append(f"| `{' '.join(['harness', name, *given])}` | {command.description} |")
        for flag in flags_of(command):
            by_flag.setdefault((flag.option_strings[0], flag.help or ""), (flag, []))[1].append(
                name
            )
    lines += ["", "| Flag of `harness` | Commands | Meaning |", "|-|-|-|"]
    lines += [_row(flag, ", ".join(names)) for _, (flag, names) in sorted(by_flag.items())]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(MARK)[0] + MARK + tables())
