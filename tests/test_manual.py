"""The manual names all that a user can set, its links lead somewhere, and a test uses each flag."""

import re

import pytest

from harness.cli.arguments import parser
from harness.storage.schema import KEYS
from tests.support.project import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def flags():
    commands = next(each for each in parser()._actions if each.dest == "command").choices.values()
    own = {each.option_strings[0] for c in commands for each in c._actions if each.option_strings}
    return own - {"-h"} | set(re.findall(r'"(--[\w-]+)"', (ROOT / "pytest_oracle.py").read_text()))


@pytest.mark.parametrize("where", ["the manual", "the tests"])
def test_every_flag_and_setting_stands_in(where):
    files = PAGES if where == "the manual" else (ROOT / "tests").rglob("*.py")
    text = "".join(path.read_text() for path in files)
    missing = [flag for flag in flags() if not re.search(rf"{flag}(?![\w-])", text)]
    missing += [key for key in KEYS if not re.search(rf"(?:\b|\\n){key}(?: = |`|\.\w|\")", text)]
    assert sorted(missing) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((\S+?)\)", page.read_text())
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert anchor in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]
