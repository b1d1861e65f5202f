"""Real services against their own recordings, with no rule written by hand."""

import shutil

import pytest

from tests.real.recording import learn, record
from tests.real.services import SERVICES

RUNS = 10


@pytest.mark.parametrize("name", SERVICES)
def test_it_passes_against_itself_ten_times_in_ten(project, name):
    real = SERVICES[name]
    secrets = record(project, real)
    replica = f"--replica-command={real.command}"
    assert project.gate(replica).status == 1
    learnt = learn(project, real)
    assert learnt.status == 0, learnt.text
    (cassette,) = (project.path / "cassettes").glob("*.yaml")
    for number in range(1, RUNS):
        shutil.copy(cassette, cassette.with_stem(f"again-{number}"))
    run = project.gate(replica)
    assert (run.status, project.report()["summary"]["scenarios"]) == (0, RUNS), run.text
    on_disk = project.text_of("cassettes") + project.text_of("reports")
    assert [secret for secret in secrets if secret in on_disk] == []
