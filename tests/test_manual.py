"""The manual's reference is that of the real product, and its guide and links work."""

import re
import shutil

import pytest

from harness.storage.schema import KEYS
from tests.support import reference
from tests.support.manual import follow
from tests.support.project import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_reference_has_each_setting_once_and_no_other():
    table = reference.PAGE.read_text().partition("| Setting |")[2].partition("\n\n")[0]
    names = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", table)))
    assert sorted(names) == sorted(KEYS)


def test_the_reference_has_the_real_commands_and_flags():
    assert reference.PAGE.read_text().partition(reference.MARK)[2] == reference.tables()
    flags = [flag for each in reference.commands().values() for flag in reference.flags_of(each)]
    assert [each.option_strings for each in flags if not each.help] == []


@pytest.mark.slow
def test_the_guide_works_as_written(project):
    shutil.copytree(ROOT / "examples/notes", project.path, dirs_exist_ok=True)
    follow("guide.md", project.path, ("8000", "8080"))
    assert project.report()["kind"] == "shadow"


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
