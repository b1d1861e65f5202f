"""Redmine passes against its own recording, with a few lines of settings and no rule by hand."""

import os
import re

from tests.redmine.conftest import COMMAND, PASSWORD


def test_it_passes_against_itself(site):
    assert len(site.settings.splitlines()) <= 15
    for _ in range(int(os.environ.get("REDMINE_GATES", 1))):
        run = site.project.gate(f"--replica-command={COMMAND}", **site.env)
        assert run.status == 0, run.text
        assert site.project.report()["checked"]["call"] >= 5


def test_no_secret_is_stored(site):
    stored = site.project.text_of("cassettes") + site.learnt
    assert PASSWORD not in stored
    assert PASSWORD[::-1] not in stored
    assert not re.search(r"\b[0-9a-f]{40}\b", stored)  # its tokens, keys and password hashes
    assert site.project.harness("secrets", "cassettes", **site.env).status == 0
