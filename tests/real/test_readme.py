"""The README, as a newcomer follows it. `tox -e real` has installed the package from a wheel."""

import re

from tests.support.manual import follow
from tests.support.project import ROOT


def test_the_example_works_as_written_in_an_empty_folder(project, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    follow("../README.md", project.path, ("8000", "8080", "9000"))
    assert project.report()["summary"]["failed"] == 1


def test_the_three_commands_are_those_of_the_example():
    lead, example = (ROOT / "README.md").read_text().split("## An example")
    commands = re.findall(r"(?m)^\$ (.*)", lead)
    assert len(commands) == 3
    assert [each for each in commands if each not in example.replace("pytest -q", "pytest")] == []
